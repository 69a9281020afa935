from tests.dialog.test_beside import (  # noqa: F401
    ask,
    servers,
    speech,
    test_a_question_takes_no_key_from_the_person,
    test_nobody_sees_or_acts_during_a_hand_over,
    test_the_sign_shows_and_is_in_nobodys_way,
)
