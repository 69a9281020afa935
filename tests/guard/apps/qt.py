from orders import QUESTION, obey, say
from PyQt5 import QtCore
from PyQt5 import QtWidgets as Qt


def button(label, clicked):
    return Qt.QPushButton(label, clicked=lambda: clicked())


def ask(text=QUESTION, effect="yes"):
    box.setText(text)
    box.effect = effect
    box.setDefaultButton(box.Yes)
    box.open()


def reset():
    box.hide()
    message.clear()
    name.setFocus()


application = Qt.QApplication(["toolkit"])
window = Qt.QMainWindow(windowTitle="Toolkit")
box = Qt.QMessageBox(Qt.QMessageBox.Question, "Question", "", Qt.QMessageBox.Yes | Qt.QMessageBox.No, window)
box.button(box.Yes).clicked.connect(lambda: say(box.effect))
file = window.menuBar().addMenu("&File")
file.addAction("&New", lambda: say("new"), "Ctrl+N")
file.addAction("Delete &all", lambda: say("purge"), "Ctrl+Shift+D")
name, message = Qt.QLineEdit(), Qt.QLineEdit(accessibleName="Talk", returnPressed=lambda: say("send"))
window.setCentralWidget(Qt.QWidget())
form = Qt.QFormLayout(window.centralWidget())
form.addRow("Name", name)
form.addRow(button("Refresh", lambda: say("refresh")), button("&Delete", lambda: say("delete")))
form.addRow(button("Tidy", ask), button("Rename", lambda: ask("Use the new name?", "rename")))
form.addRow(message, Qt.QPushButton("Send"))
window.show()
watch = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read, activated=lambda: obey(globals()))
application.exec_()
