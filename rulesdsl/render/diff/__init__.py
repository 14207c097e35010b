"""The outputs of `diff`. `report` says what there is to say, once, and each printer gives it a form."""
