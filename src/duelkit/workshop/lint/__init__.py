"""The checkers behind `duelkit check`, which look for mistakes in a pack that loads.

Every checker is a function `check_something(context)`, which takes a `LintContext` and yields `Problem`s. To add one,
write it and list it in `runner`, which calls the checkers and gives each problem its file and line.

These find errors, which make the check fail:

    formula_cycles   check_self_feeding_traits     a trait with a formula that depends on its own result
    smoke_test       check_battles                 a rule that fails in a little play
    random_walks     check_scenes                  a formula of the campaign that fails on some way through the story

These find warnings, about what a pack may hold but its designer probably does not mean:

    unused           check_unused_definitions      a definition that nothing leads to
    story            check_story                   an ending or a scene out of reach, a dead end, an idle variable
    values           check_odd_numbers             a number that looks like a slip
                     check_ineffective_rules       a key that will not do what it seems to
    formula_cycles   check_traits_in_combination   formulas of several traits that depend on each other
    missing_assets   check_missing_pictures        a picture that a table names, and that does not exist
                     check_missing_scene_assets    the same for the music, sounds and backdrops of scenes
    media            check_svg_features            a part of an SVG that will not be drawn
                     check_media_files             a picture, sound or font that cannot be decoded
                     check_translations            a catalogue, or an entry of one, that cannot be used
    files            check_encodings               a TOML file that is not UTF-8
                     check_unread_files            a file that nothing reads
"""
