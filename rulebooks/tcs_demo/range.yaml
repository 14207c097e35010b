# Invented. One situation each for the odds of an area fire, a minefield crossing and an assault; it is not a game.
title: "The range: set pieces for odds (invented)"
map:
  columns: 24
  rows: 12
  labels: CC.RR
  terrain:
    rough: [04.07]
  markers:
    mines: {12.06: mined}
records:
  - {id: blue_plan, kind: OpSheet, side: allied, task: attack, implemented: yes}
  - {id: grey_plan, kind: OpSheet, side: axis, task: hasty_defence, implemented: yes}
units:
  - &blue {id: rifles, kind: Piece, side: allied, orders: blue_plan, hex: 04.05, steps: 5, fp: 5, range: 4, morale: 3, ma: 6}
  - &grey {<<: *blue, id: target, side: axis, orders: grey_plan, hex: 04.07}
  - {<<: *blue, id: tanks, type: vehicle, hex: 12.05, steps: 2, fp: 3, morale: null, drive: tracked, ma: 13, mode: move}
  - {<<: *blue, id: walkers, hex: 12.05, mode: move}
  - {<<: *blue, id: stormers, hex: 20.06, mode: move}
  - {<<: *grey, id: holders, type: section, hex: 20.07, steps: 2, fp: 2}
names:
  rifles: Rifle Platoon
  target: Target Platoon
  tanks: Tank Troop
  walkers: Walking Platoon
  stormers: Storming Platoon
  holders: Holding Section
  blue_plan: Blue Plan
  grey_plan: Grey Plan
