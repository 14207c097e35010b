title: Two squads a side
map:
  columns: 5
  rows: 3
  terrain:
    ford: [0302]
    woods: [0201, 0402]
    river: [0301-0401, 0303-0402, 0303-0403]
units:
  - {id: reds, kind: Squad, side: red, hex: 0102}
  - {id: scouts, kind: Squad, side: red, hex: 0103}
  - {id: blues, kind: Squad, side: blue, hex: 0502}
  - {id: guards, kind: Squad, side: blue, hex: 0501}
names:
  reds: Red Rifle Squad
  scouts: Red Scout Squad
  blues: Blue Rifle Squad
  guards: Blue Guard Squad
  0302: the ford
