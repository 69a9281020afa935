import sys
import tkinter as tk
from tkinter import font, messagebox

from orders import QUESTION, obey, say


def ask(text=QUESTION, effect="yes", when=True):
    if messagebox.askyesno("Question", text) is when and not resetting:
        say(effect)


def reset():
    global resetting
    resetting = True
    window.tk.eval("catch {.__tk__messagebox.no invoke}")


def opening(*arguments):
    global resetting
    resetting = False
    ask(*arguments)


def items(parent):
    menu = tk.Menu(parent, tearoff=False)
    menu.add_command(label="New from the usual template", command=lambda: say("new"))
    menu.add_command(label="Delete", command=lambda: say("purge"))
    return menu


resetting = False
window = tk.Tk()
window.title("Toolkit")
window.geometry("460x320")
for each in ("TkDefaultFont", "TkMenuFont", "TkCaptionFont"):
    font.nametofont(each).configure(family="DejaVu Sans", size=-14)
bar = tk.Menu(window)
bar.add_cascade(label="File", menu=items(bar))
window.configure(menu=bar)
context = items(window)
for label, command in {
    "Refresh": lambda: say("refresh"),
    "Delete": lambda: say("delete"),
    "Löschen": lambda: say("löschen"),
    "Tidy": opening,
    "Rename": lambda: opening("Use the new name?", "rename"),
    "Leave": lambda: opening("Save changes before closing?", "discard", False),
}.items():
    tk.Button(window, text=label, command=command, width=10).pack(pady=6)
window.bind("<ButtonRelease-3>", lambda event: context.tk_popup(event.x_root, event.y_root))
window.tk.createfilehandler(sys.stdin, tk.READABLE, lambda *_: obey(globals()))
window.mainloop()
