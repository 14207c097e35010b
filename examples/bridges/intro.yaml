title: The river line
map:
  columns: 9
  rows: 7
  terrain:
    town: [0602, 0606, 0804]
    woods: [0303, 0304, 0504, 0703, 0705]
    bridge: [0402-0502, 0405-0506]
    river: [0401-0501, 0401-0502, 0402-0503, 0403-0503, 0403-0504, 0404-0504,
            0404-0505, 0405-0505, 0406-0506, 0406-0507, 0407-0507]
  markers:
    points: {0602: 1, 0606: 1, 0804: 1}
units:
  - {id: guards, kind: Brigade, side: red, hex: 0202, strength: 6}
  - {id: fusiliers, kind: Brigade, side: red, hex: 0203, strength: 4}
  - {id: grenadiers, kind: Brigade, side: red, hex: 0205, strength: 5}
  - {id: rifles, kind: Brigade, side: red, hex: 0206, strength: 4}
  - {id: hussars, kind: Brigade, side: red, hex: 0104, strength: 2, speed: 6}
  - {id: militia, kind: Brigade, side: blue, hex: 0502, strength: 2}
  - {id: rangers, kind: Brigade, side: blue, hex: 0506, strength: 3}
  - {id: veterans, kind: Brigade, side: blue, hex: 0804, strength: 4}
  - {id: lancers, kind: Brigade, side: blue, hex: 0904, strength: 2, speed: 6}
