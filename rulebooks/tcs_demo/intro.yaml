# Invented. Two small companies meet between a knoll and a farm; the map and the forces are the same from either edge.
title: "The knoll and the farm: a first game (invented)"
map:
  columns: 9
  rows: 7
  labels: CC.RR
  terrain:
    village: [05.06]
    buildings: [05.04]
    woods: [03.03, 07.03, 05.07]
    rough: [05.02, 04.05, 06.05]
    road: [01.04-02.04, 02.04-03.04, 03.04-04.04, 04.04-05.04, 05.04-06.04, 06.04-07.04, 07.04-08.04,
           08.04-09.04]
  elevation: {
    02.01: 5, 02.02: 5,
    03.01: 15, 03.02: 15, 03.03: 15, 03.04: 5,
    04.01: 25, 04.02: 25, 04.03: 15, 04.04: 5,
    05.01: 25, 05.02: 40, 05.03: 25, 05.04: 15,
    06.01: 25, 06.02: 25, 06.03: 15, 06.04: 5,
    07.01: 15, 07.02: 15, 07.03: 15, 07.04: 5,
    08.01: 5, 08.02: 5}
records:
  - {id: blue, kind: Formation, side: allied, prep: 1}
  - {id: grey, kind: Formation, side: axis, prep: 1}
  - {id: blue_plan, kind: OpSheet, side: allied, task: attack, objective: 05.04, units: [able, baker, vickers]}
  - {id: grey_plan, kind: OpSheet, side: axis, task: attack, objective: 05.04, units: [erste, zweite, spandau]}
units:
  - &rifles {id: able, kind: Piece, side: allied, formation: blue, hex: 03.04, steps: 5, fp: 5, range: 4, morale: 3, ma: 6, mode: move}
  - {<<: *rifles, id: baker, hex: 03.05}
  - &mg {<<: *rifles, id: vickers, type: mg, hex: 03.03, steps: 2, fp: 4, range: 6, mode: fire}
  - {<<: *rifles, id: erste, side: axis, formation: grey, hex: 07.04}
  - {<<: *rifles, id: zweite, side: axis, formation: grey, hex: 07.05}
  - {<<: *mg, id: spandau, side: axis, formation: grey, hex: 07.03}
state:
  hour: 9
  weather: overcast
  last_turn: 4
  air_support: no
  objectives: [05.02, 05.04, 05.06]
names:
  able: Able Platoon
  baker: Baker Platoon
  vickers: Vickers MG
  erste: Erste Platoon
  zweite: Zweite Platoon
  spandau: Spandau MG
  blue: Blue Battalion
  grey: Grey Battalion
  blue_plan: Blue Plan
  grey_plan: Grey Plan
  05.02: Knoll
  05.04: Farm
  05.06: Village
