title: A made-up map with each terrain of rule 42
map:
  columns: 6
  rows: 4
  terrain:
    field: [0102]
    cemetery: [0302]
    marsh: [0402]
    woods: [0502]
    light_woods: [0503]
    stream: [0101-0102]
    bridge: [0101-0102]
    wall: [0102-0103]
    railway: [0201-0102]
    treeline: [0502-0503, 0503-0603]
    road: [0301-0302, 0401-0402, 0501-0502]
