"""A Qt 5 window for the system's Python. It prints what it receives, and runs each line of its input."""

import sys

from PyQt5 import QtCore
from PyQt5 import QtWidgets as Qt


def say(*words):
    print(*words, flush=True)


def button(label, clicked=None):
    return Qt.QPushButton(label, clicked=clicked or (lambda: say("clicked", label)))


def ask():
    answer = Qt.QMessageBox.question(window, "Sure", "Erase everything?", defaultButton=Qt.QMessageBox.Yes)
    say("answered", answer == Qt.QMessageBox.Yes)


def obey():
    line = sys.stdin.readline()
    if not line:
        application.quit()
    exec(line, globals())
    QtCore.QTimer.singleShot(0, lambda: say("ran", line.strip()))


application = Qt.QApplication(["cute"])
window = Qt.QMainWindow(windowTitle="Cute")
file = window.menuBar().addMenu("&File")
file.addAction("&Save", lambda: say("chose Save"), "Ctrl+S")
file.addMenu("&More").addAction("&Wipe", lambda: say("chose Wipe"), "Ctrl+Shift+Del")
name = Qt.QLineEdit("Zoé 😀 x")
pin = Qt.QLineEdit("hunter2", echoMode=Qt.QLineEdit.Password)
size = Qt.QComboBox()
size.addItems(["Small", "Medium", "Large"])
size.currentTextChanged.connect(lambda text: say("size", text))
notes = Qt.QPlainTextEdit()
rows = Qt.QTableWidget(10_000, 2)
for number in range(10_000):
    rows.setItem(number, 0, Qt.QTableWidgetItem(f"Row {number}"))
tabs = Qt.QTabWidget()
tabs.addTab(button("On first"), "First")
tabs.addTab(Qt.QLineEdit(echoMode=Qt.QLineEdit.Password), "Second")
window.setCentralWidget(Qt.QWidget())
form = Qt.QFormLayout(window.centralWidget())
form.addRow("&Name", name)
form.addRow("&PIN", pin)
form.addRow("Si&ze", size)
form.addRow(button("&Delete"), button("Ask", ask))
form.addRow(notes, rows)
form.addRow(tabs)
window.move(300, 150)
window.show()
watch = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read, activated=obey)
application.exec_()
