title: An afternoon's battle
map:
  columns: 12
  rows: 10
  terrain:
    ridge: [0604, 0605, 0705, 0706]
    village: [0603, 0807, 1005]
    woods: [0301, 0401, 0409, 0410, 0902, 0903, 1109]
    stream: [0507-0607, 0508-0607, 0508-0608, 0509-0608, 0509-0609, 0510-0609, 0510-0610]
  markers:
    points: {0603: 2, 0705: 3, 1005: 4}
    owner: {0603: allied, 0705: allied, 1005: allied}
units:
  - {id: Girard, kind: Division, side: french, hex: 0204, strength: 5}
  - {id: Lefol, kind: Division, side: french, hex: 0205, strength: 4}
  - {id: Habert, kind: Division, side: french, hex: 0206, strength: 5}
  - {id: Pecheux, kind: Division, side: french, hex: 0207, strength: 4}
  - {id: Guard, kind: Division, side: french, hex: 0105, strength: 8}
  - {id: Milhaud, kind: Division, side: french, hex: 0108, strength: 3, speed: 5}
  - {id: Domon, kind: Division, side: french, hex: 0103, strength: 2, speed: 5}
  - {id: Battery, kind: Division, side: french, hex: 0106, strength: 4, guns: true}
  - {id: Steinmetz, kind: Division, side: allied, hex: 0604, strength: 4}
  - {id: Jagow, kind: Division, side: allied, hex: 0605, strength: 3}
  - {id: Henckel, kind: Division, side: allied, hex: 0703, strength: 3}
  - {id: Roeder, kind: Division, side: allied, hex: 0807, strength: 2, speed: 5}
  - {id: Krafft, kind: Division, side: allied, hex: 1005, strength: 4}
  - {id: Guns, kind: Division, side: allied, hex: 0705, strength: 3, guns: true}
