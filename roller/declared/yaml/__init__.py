"""Reading YAML into nodes that know their line, and explaining YAML mistakes.

`reader` makes the `nodes`. When it or a later check refuses a text, `mistakes` tries the small `edits` that might fix
it, and offers one only if the result is valid. `layout` says what valid means for a block, and `indentation` refuses a
rule whose lines are under the wrong key.
"""
