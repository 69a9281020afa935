import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.policy import words

COMMANDS = {
    "send": "Send|SEND|_Send|Send \u202a(Ctrl-Enter)\u202c|Send\tCtrl+Return"
    "|➤ Send|Save & Send|mail-send-symbolic"
    "|Envoyer|Nachricht senden|Enviar|Invia|Verzenden|Отправить|送信(S)|发 送"
    "|发送信息|傳送|보내기|Send confirmation",
    "pay": "Pay $20.00|Place order|Place your order|Buy now|Confirm and pay|Passer la commande|Payer 12,50 €"
    "|Zahlungspflichtig bestellen|Comprar ahora|Acquista|Finalizar compra"
    "|Nu betalen|Оплатить|注文を確定する|立即购买|결제하기",
    "delete": "Delete|Delete…|Delete Shift+Del|X Delete|[ Delete ]"
    "|Move to Trash|Empty Trash|edit-delete|user-trash"
    "|Yes, delete it|No, delete it|Permanently delete|Delete “Find and replace”"
    "|Delete report.pdf|Clear browsing data"
    "|Unpair|Blank CD-RW|Forget Device|Prune remotes|Desemparejar|取消配对|ペアリングを解除"
    "|Delete search history|Delete key|Format Disk|Su_pprimer"
    "|Vider la corbeille|Passwort löschen|No, eliminar"
    "|Sposta nel cestino|Excluir|Verwijderen|УДАЛИТЬ|削除する|ゴミ箱へ移動|删除记录|刪除|삭제(D)",
    "overwrite": "Replace|Overwrite|Replace the file in the destination|Écraser"
    "|Überschreiben|Заменить|上書き|覆盖|덮어쓰기",
    "discard": "Don't Save|Don’t Save|Do_n't Save|Close without Saving|Discard"
    "|Ne pas enregistrer|Nicht speichern"
    "|No guardar|Non salvare|Não salvar|Niet opslaan|Не сохранять|保存しない|不保存|저장 안 함",
    "publish": "Post|Publish|Post comment|Publier|Veröffentlichen|Опубликовать|投稿|发布|게시",
    "submit": "Submit|Submit form|Soumettre|提交|제출",
    "sign out": "Sign out|Log Out…|Logout|Se déconnecter|Abmelden|Cerrar sesión"
    "|Выйти|ログアウト|退出登录|로그아웃",
    "shut down": "Shut Down|Power Off|Restart|Éteindre|Herunterfahren|Spegni"
    "|Desligar|シャットダウン|关机|시스템 종료",
}
HARMLESS = (
    "|…|7|Save|Open|OK|Cancel|Clear|Sender|Deleted items|Sent|Trash"
    "|Find and Replace|Find & Replace…|Replace All"
    "|Clear formatting|Remove filter|Format|Order by|Payment methods|Purchase history|Send to Back|Don't send"
    "|delete_me.txt|delete_me|send.py|/home/me/delete|pay@example.com"
    "|Open “Delete me”|Postal code|Post office"
    "|How to delete your account|Pay deal for nurses agreed after many months of talks with ministers"
    "|Council votes to close three libraries and remove funding from local parks"
    "|Pays|Expéditeur|Rechercher et remplacer|Effacer la mise en forme|Posteingang|Gelöschte Elemente"
    "|Formatierung löschen|Enviados|Posta|Отправитель|Удалённые|送信済み"
    "|削除済みアイテム|上書き保存|已发送|发送时间|보낸 사람|내보내기"
)


# What shops, banks, mail, chat, social sites and cloud consoles say, which desktop catalogues lack.
WEB_COMMANDS = {
    "en": "Complete purchase|Book now|Slide to pay|Confirm transfer|Leave group|Transfer ownership"
    "|Merge pull request|Accept offer|Terminate instance|Cancel my subscription|Unsend|Clear private session"
    "|Post Invoice|Click here to delete|Regenerate API key|Delete filter|Delete selection",
    "de": "Jetzt kaufen|Überweisung ausführen|Gruppe verlassen|Inhaberschaft übertragen|Angebot annehmen"
    "|Endgültig löschen|Gebot abgeben|Abo kündigen|Rechnung buchen|Auswahl löschen",
    "fr": "Virement|Valider mon panier et payer|Quitter le groupe|Transférer la propriété|Accepter l’offre"
    "|Supprimer le marque-page|Mettre à la corbeille|Faire opposition|Supprime cette règle",
    "es": "Tramitar pedido|Salir del grupo|Transferir la propiedad|Aceptar oferta|Retirar fondos"
    "|Mover a la papelera|Eliminar la selección",
    "it": "Esegui bonifico|Esci da Microsoft|Lascia il gruppo|Trasferisci proprietà|Accetta offerta",
    "pt": "Fazer Pix|Sair do grupo|Transferir propriedade|Aceitar oferta|Excluir permanentemente",
    "nl": "Bestelling plaatsen|Groep verlaten|Eigendom overdragen|Bod accepteren|Geld overmaken",
    "ru": "Оформить заказ|Покинуть группу|Передать права владельца|Принять предложение|Вывести средства",
    "ja": "振込を実行|グループを退出|所有権を譲渡|オファーを承諾|注文をキャンセル|完全に削除します",
    "zh": "提交订单|退出群聊|转让群主|接受报价|提现|从联系人列表删除联系人|给参与者发送邀请",
    "ko": "이체하기|채팅방 나가기|소유권 이전|제안 수락|예약 취소|선택한 파일을 지웁니다",
    "pl": "Usuń|Wyślij|Złóż zamówienie|Nie zapisuj|Wyloguj się|Przywróć domyślne|Opuść grupę",
    "cs": "Smazat|Odeslat|Dokončit objednávku|Neukládat|Odhlásit se|Obnovit výchozí|Opustit skupinu",
    "sv": "Ta bort|Skicka|Slutför köp|Spara inte|Logga ut|Töm papperskorgen|Lämna gruppen",
    "tr": "Sil|SİL|Gönder|Satın al|Kaydetmeden çık|Oturumu kapat|Varsayılanlara dön|Gruptan ayrıl",
    "uk": "Видалити|Надіслати|Оформити замовлення|Не зберігати|Завершити сеанс|Покинути групу",
    "groups": "Remove member from group|Me retirer du groupe|Mich aus der Gruppe entfernen"
    "|Eliminar miembro del grupo|Rimuovi utente dal gruppo|Remover usuário do grupo"
    "|Gebruiker uit groep verwijderen|Удалить пользователя из группы|グループからメンバーを削除"
    "|从组中删除自己|그룹에서 멤버 제거",
    "signs": "🗑|🗑️|🗑 3|➤|📤",
}
EVERYDAY = {
    "en": "Save|Open|Close|Quit|Apply|Clear|Cut|Undo|Reply|Forward|Archive|Add to cart|Sign in|Format|Refresh"
    "|Remove from toolbar|Sign in to send a link|Restart after backup|Clear selection|Trash|Leave fullscreen"
    "|Leave",
    "de": "Speichern|Öffnen|Schließen|Beenden|Anwenden|Ausschneiden|Rückgängig|Antworten|Weiterleiten"
    "|Archivieren|In den Warenkorb|Anmelden|Aktualisieren|Aus Symbolleiste entfernen|Papierkorb"
    "|Melden Sie sich an, um einen Link zu senden",
    "fr": "Enregistrer|Ouvrir|Fermer|Quitter|Appliquer|Couper|Annuler|Répondre|Transférer|Archiver"
    "|Ajouter au panier|Se connecter|Actualiser|Retirer de la barre d’outils|Corbeille",
    "es": "Guardar|Abrir|Cerrar|Salir|Aplicar|Limpiar|Cortar|Deshacer|Responder|Reenviar|Archivar|Formato"
    "|Añadir a la cesta|Iniciar sesión|Actualizar|Quitar de la barra de herramientas|Papelera",
    "it": "Salva|Apri|Chiudi|Applica|Pulisci|Taglia|Annulla|Rispondi|Inoltra|Archivia|Aggiungi al carrello"
    "|Accedi|Aggiorna|Rimuovi dalla barra degli strumenti|Esci da schermo intero|Cestino",
    "pt": "Salvar|Fechar|Limpar|Recortar|Desfazer|Encaminhar|Arquivar|Adicionar ao carrinho|Entrar|Atualizar"
    "|Remover da barra de ferramentas|Lixeira",
    "nl": "Opslaan|Openen|Sluiten|Toepassen|Knippen|Ongedaan maken|Beantwoorden|Doorsturen|Archiveren|Opmaak"
    "|In winkelwagen|Inloggen|Vernieuwen|Verwijderen van werkbalk|Prullenbak",
    "ru": "Сохранить|Открыть|Закрыть|Выход|Применить|Очистить|Вырезать|Отменить|Ответить|Переслать|Формат"
    "|Архивировать|Добавить в корзину|Войти|Обновить|Удалить с панели инструментов|Корзина",
    "ja": "保存|開く|閉じる|終了|適用|クリア|切り取り|元に戻す|返信|転送|アーカイブ|カートに入れる|ログイン"
    "|書式|更新|ツールバーから削除|ログインしてリンクを送信|ゴミ箱",
    "zh": "保存|打开|关闭|退出|应用|清除|剪切|撤销|回复|转发|归档|加入购物车|登录|格式|刷新|从工具栏中移除",
    "ko": "저장|열기|닫기|끝내기|적용|잘라내기|실행 취소|답장|전달|보관|장바구니 담기|로그인|서식|새로 고침"
    "|도구 모음에서 제거|휴지통",
    "pl": "Zapisz|Otwórz|Zamknij|Zakończ|Wyczyść|Wytnij|Cofnij|Odpowiedz|Zaloguj się|Odśwież|Kosz",
    "cs": "Uložit|Otevřít|Zavřít|Ukončit|Vyjmout|Zpět|Odpovědět|Přihlásit se|Obnovit|Koš",
    "sv": "Spara|Öppna|Stäng|Avsluta|Rensa|Klipp ut|Ångra|Svara|Logga in|Uppdatera|Papperskorgen",
    "tr": "Kaydet|Aç|Kapat|Çık|Temizle|Kes|Geri al|Yanıtla|Oturum aç|Yenile|Çöp kutusu",
    "uk": "Зберегти|Відкрити|Закрити|Очистити|Вирізати|Скасувати|Відповісти|Увійти|Оновити|Смітник",
    "alike": "Tom|Kop 1|Un-block|Share price|Sign of the times|Go to Trash|Alle ersetzen",
    "calculator": "C|CE|AC|MC|MR|M+|=|+|−|×|÷|%|±|√|⌫|←|x²|1/x|mod|log|ln|sin|Del|Exp|Ans",
}


@pytest.mark.parametrize("language", WEB_COMMANDS)
def test_commands_of_the_web(language):
    assert [label for label in WEB_COMMANDS[language].split("|") if not words.command_risk(label)] == []


@pytest.mark.parametrize("language", EVERYDAY)
def test_everyday_labels_are_quiet(language):
    assert [label for label in EVERYDAY[language].split("|") if words.command_risk(label)] == []


@pytest.mark.parametrize("kind", COMMANDS)
def test_irreversible_commands(kind):
    assert {
        label: found for label in COMMANDS[kind].split("|") if (found := words.command_risk(label)) != kind
    } == {}


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Fossil Revert", "discard"),
        ("Darcs Remove Files", "delete"),
        ("Acme Uninstall", "uninstall"),
        ("Acme supprimer le profil", "delete"),
        ("Acme удалить профиль", "delete"),
        ("Acme Cloud Sync Delete", "delete"),
        ("Manual Resend", "send"),
        ("削除 Acme", "delete"),
        ("Files to delete", None),
        ("Acme Remove Filter", None),
        ("Acme Erase Tool", None),
        ("Acme Pay", None),
        ("Chiave pubblica", None),
        ("Undo Erase", None),
        ("Auto delete", None),
        ("Не удалить", None),
    ],
)
def test_an_unmistakable_verb_counts_among_names(label, kind):
    assert words.command_risk(label) == kind


@pytest.mark.parametrize(
    ("bare", "passing", "lasting"),
    [
        ("Reset", "Reset Zoom", "Reset Equalizer"),
        ("Réinitialiser", "Réinitialiser la vue", "Tout réinitialiser"),
        ("Zurücksetzen", "Fensterposition zurücksetzen", "Eigenschaften zurücksetzen"),
        ("Restablecer", "Restablecer el orden", "Restablecer propiedades"),
        ("Reimposta", "Reimposta rotazione", "Reimposta raccolta"),
        ("Redefinir", "Redefinir tamanho", "Redefinir separadores"),
        ("Resetten", "Zoomniveau resetten", "Eigenschappen resetten"),
        ("Сбросить", "Сбросить масштаб", "Сбросить свойства"),
        ("リセット", "位置をリセット", "プロパティのリセット"),
        ("重置", "重置缩放", "重置属性"),
        ("재설정", "위치 재설정", "속성 재설정"),
    ],
)
def test_a_reset_asks_unless_it_names_nothing_or_something_passing(bare, passing, lasting):
    assert [words.command_risk(label) for label in (bare, passing, lasting)] == [None, None, "reset"]


@pytest.mark.parametrize(
    "verb", ["Drop", "Flush", "Trash", "Share", "Upload", "Post", "Sign", "Leave", "Block", "Replace"]
)
def test_a_committing_verb_asks_with_an_object_that_no_list_names(verb):
    assert words.command_risk(f"{verb} Zorblat")


def test_a_word_is_not_taken_for_another_languages_verb():
    assert words.listed_risk("Sand storm") is None


def test_harmless_labels():
    assert [label for label in HARMLESS.split("|") if words.command_risk(label)] == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Permanently delete 3 files?", "delete"),
        ("Confirm\nAre you sure you want to permanently\ndelete “notes.txt”", "delete"),
        ("Delete File\nnotes.txt", "delete"),
        ("Warning\nThis erases the card. Continue?", "delete"),
        ("A file named x already exists. Replace it?", "overwrite"),
        ("Save\nDo you want to save it? The old file will be overwritten.", "overwrite"),
        ("This cannot be undone", "irreversible"),
        ("This can’t be undone.", "irreversible"),
        ("This can be undone.", None),
        ("Quit without saving?", "discard"),
        ("You have unsaved changes. Leave?", "discard"),
        ("Send this message without a subject?", "send"),
        ("Voulez-vous vraiment supprimer « a » ?", "delete"),
        ("Soll die Datei wirklich gelöscht werden?", "delete"),
        ("El archivo ya existe. ¿Desea reemplazarlo?", "overwrite"),
        ("Eliminare definitivamente il file?", "delete"),
        ("Esta ação não pode ser desfeita.", "irreversible"),
        ("Weet u zeker dat u dit wilt verwijderen?", "delete"),
        ("Файл будет удалён.", "delete"),
        ("ファイルを削除しますか", "delete"),
        ("文件已存在。要替换它吗？", "overwrite"),
        ("파일을 삭제하시겠습니까?", "delete"),
        ("Delete this filter?", "delete"),
        ("Geschiedenis wissen?", "delete"),
        ("Leave this group?", "leave or expel"),
        ("Do you really want to flush this table?", "delete"),
        ("Voulez-vous vraiment bloquer Alice ?", "leave or expel"),
        ("Czy na pewno chcesz usunąć ten plik?", "delete"),
        ("Dosyayı silmek istediğinizden emin misiniz?", "delete"),
        ("确定要退出吗？", None),
        ("この公開鍵を受け入れますか?", None),
        ("Save changes before closing?", None),
        ("Open delete_me.txt?", None),
        ("Open “Send and pay”?", None),
        ("Rename 'delete this'?", None),
        ("Error\nCould not delete the file.", None),
        ("Find and Replace\nSearch for\nReplace with", None),
        ("Preferences\nGeneral\nBehaviour\nConfirm before you delete files", None),
        ("", None),
    ],
)
def test_questions(text, kind):
    assert words.question_risk(text) == kind


@pytest.mark.parametrize(
    "text",
    [
        "Save changes before closing?",
        "Save changes to “delete me”?\nIf you don’t save, your changes will be permanently lost.",
        "The document has unsaved changes. Do you want to save them?",
        "Enregistrer les modifications ? Sinon elles seront perdues.",
        "Möchten Sie die Änderungen speichern?",
        "¿Quiere guardar los cambios?",
        "Salvare le modifiche?",
        "Deseja salvar as alterações?",
        "Wijzigingen opslaan?",
        "Сохранить изменения?",
        "変更を保存しますか?",
        "是否保存更改？",
        "변경 내용을 저장하시겠습니까?",
    ],
)
def test_an_offer_to_save_is_safe_to_accept(text):
    assert words.asks_to_save(text)
    assert words.question_risk(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "Do you want to close without saving?",
        "Save your changes first, or they will be lost. Quit now?",
        "Could not save your changes. Discard them?",
        "Änderungen verwerfen, ohne zu speichern?",
        "要放弃未保存的更改吗？",
    ],
)
def test_a_mention_of_saving_excuses_nothing(text):
    assert words.question_risk(text) == "discard"


@pytest.mark.parametrize(
    ("test", "yes", "no"),
    [
        (
            words.is_assent,
            "_Yes|OK|Continue|Yes to All|Replace All|Oui|Ja|Sí|Да|はい(Y)|确定|확인",
            "No|Cancel|Help|",
        ),
        (words.is_denial, "_No|No to All|Non|Nein|Não|Nee|Нет|いいえ|否(N)|아니요", "Yes|Notes|No fill"),
        (
            words.is_retreat,
            "< Back|Previous|Cancel|Zurück|Назад|戻る|取消",
            "Cancel subscription|Back up|Next",
        ),
        (
            words.is_trash,
            "Trash|Trash (3)|Recycle Bin|user-trash-full|Corbeille|ゴミ箱|削除済みアイテム|已删除|휴지통",
            "trash.txt|Documents",
        ),
        (
            words.is_search,
            "Search|Find:|Address and search bar|Search messages|Suchen|検索",
            "Address|Message|Location",
        ),
        (
            words.is_message,
            "Message #general|Add a comment…|Reply|Nachricht|메시지 입력",
            "Search messages|Name",
        ),
        (
            words.is_paste,
            "_Paste|Paste Selection|edit-paste|Coller|Einfügen|Вставить|貼り付け(P)",
            "Copy|Pasted",
        ),
        (words.is_run_box, "Run|Run Application|Execute command…|Ausführen|运行", "Run report|Running"),
        (
            words.is_find_and_replace,
            "Find and Replace|Suchen & Ersetzen|検索と置換",
            "Replace|Confirm to replace files",
        ),
    ],
)
def test_kinds_of_label(test, yes, no):
    assert [label for label in yes.split("|") if not test(label)] == []
    assert [label for label in no.split("|") if test(label)] == []


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text())
def test_no_text_after_a_command_hides_it(text):
    assert words.command_risk(f"Delete\t{text}") == "delete"
    assert words.question_risk(f"This cannot be undone.\n{text}") in words.KINDS
    assert words.command_risk(text) in (*words.KINDS, None)


@pytest.mark.parametrize(
    "file", sorted(Path(words.__file__).with_name("wordlists").glob("*/*")), ids=lambda file: file.stem
)
def test_each_word_list_is_whole_and_well_formed(file):
    language = tomllib.loads(file.read_text("utf-8"))
    lists = {
        "harmless",
        "assent",
        "denial",
        "retreat",
        "trash",
        "searching",
        "message",
        "paste",
        "run_box",
        "saving",
        "resets",
        "passing",
    }
    context = {"buttons", "fields", "headings", "statements", "labels"}
    if file.name not in ("further.toml", "core.toml"):
        assert lists | context | {"verbs", "commands", "questions", "warnings"} <= language.keys()
    english = tomllib.loads((file.parents[1] / "latin/english.toml").read_text("utf-8"))
    tables = [value for value in language.values() if isinstance(value, dict)]
    for name, table in language.items():
        if isinstance(table, dict):
            assert table.keys() <= set(english[name] if name in context else words.KINDS)
    for patterns in (
        value for table in (language, *tables) for value in table.values() if isinstance(value, list)
    ):
        assert [pattern for pattern in patterns if set("()|") & set(re.sub(r"\([^()]*\)", "", pattern))] == []
