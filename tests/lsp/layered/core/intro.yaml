map:
  columns: 2
  rows: 2
  terrain:
    woods: [0202]
units:
  - {id: rifles, kind: Squad, side: red, hex: 0101, steps: 2}
  - {id: guards, kind: Squad, side: blue, hex: 0102, steps: 1}
