title: A drill ground
map:
  columns: 9
  rows: 7
  terrain:
    woods: [0302, 0706]
    swamp: [0201]
    lake: [0103]
    river: [0102-0202, 0202-0303]
    road: [0102-0202, 0202-0302]
    wall: [0505-0506]
  elevation: {0901: 1, 0903: 1, 0905: 2}
  areas:
    gate: [0106, 0107]
  markers:
    points: {0202: 2, 0805: 3}
    owner: {0805: blue}
units:
  - {id: foot, kind: Unit, side: red, hex: 0102}
  - {id: horse, kind: Unit, side: red, hex: 0404, strength: 4, steps: 2}
  - {id: late, kind: Unit, side: red, arrives: 2}
  - {id: guard, kind: Unit, side: blue, hex: 0604, steps: 2}
  - {id: picket, kind: Unit, side: blue, hex: 0706}
