"""Like GTK's file chooser, it enables Save only a moment after the name is typed."""

from orders import obey, say
from PyQt5 import QtCore
from PyQt5 import QtWidgets as Qt

application = Qt.QApplication(["naming"])
dialog = Qt.QDialog(windowTitle="Naming")
save = Qt.QPushButton("Save", default=True, enabled=False, clicked=lambda: say(name.text()))
later = QtCore.QTimer(singleShot=True, interval=400, timeout=lambda: save.setEnabled(True))
name = Qt.QLineEdit(accessibleName="Name", textChanged=lambda: later.start())
Qt.QFormLayout(dialog).addRow(name, save)
dialog.show()
watch = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read, activated=lambda: obey(globals()))
application.exec_()
