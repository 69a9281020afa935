"""A Qt window whose middle is painted, and so in no tree. It prints what is clicked there."""

import json
import sys

from PyQt5 import QtCore, QtGui, QtWidgets

WORDS = ["Orchard", "Delete"]


class Painted(QtWidgets.QWidget):
    def paintEvent(self, _):
        painter = QtGui.QPainter(self)
        for row, word in enumerate(WORDS):
            painter.drawText(QtCore.QRect(0, 60 * row, 200, 60), QtCore.Qt.AlignCenter, word)

    def mousePressEvent(self, event):
        print(json.dumps(WORDS[event.y() // 60]), flush=True)
        WORDS.append("Harvest")
        self.update()


def obey():
    sys.stdin.readline()
    print("null", flush=True)


application = QtWidgets.QApplication([])
window = QtWidgets.QMainWindow(windowTitle="Painted")
window.menuBar().addMenu("File")
window.setCentralWidget(Painted())
window.resize(400, 300)
window.show()
requests = QtCore.QSocketNotifier(0, QtCore.QSocketNotifier.Read, activated=obey)
application.exec()
