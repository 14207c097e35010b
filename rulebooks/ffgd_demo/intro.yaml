# Invented. Two small forces race for a crossroads; the Soviets have laid two sighting markers.
title: "The crossroads: a first game (invented)"
map:
  columns: 8
  rows: 5
  terrain:
    building: [0503]
    woods: [0301]
    light_woods: [0605]
    field: [0304, 0602]
    cemetery: [0405]
    wall: [0402-0502]
    road: [0103-0203, 0203-0303, 0303-0403, 0403-0503, 0503-0603, 0603-0703, 0703-0803]
records:
  - &foot {id: grenadier, kind: Counter, side: german, he: 10, ap: 5, range: 3, allowance: 3, copies: 6, letters: [L]}
  - {<<: *foot, id: grenadier_platoon, size: platoon, he: 14, defence: 23, copies: 1, squads: grenadier}
  - &rifle {<<: *foot, id: rifle, side: soviet, he: 9, ap: 3, letters: []}
  - {<<: *rifle, id: rifle_platoon, size: platoon, he: 13, defence: 23, copies: 1, squads: rifle}
  - &tank {<<: *foot, id: panzer_iv, arm: vehicle, drive: tracked, armoured: yes, he: 11, ap: 12, allowance: 6,
     defence: 25, copies: 2, letters: [A, H, S]}
  - {<<: *tank, id: t34, side: soviet, defence: 26, letters: [R]}
  - {id: defences, kind: Group, side: soviet, zone: [0501, 0502, 0504, 0505], obstacles: [mines], hideouts: 1,
     hidden_shelters: [entrenchments], hidden_units: [rifle]}
units:
  - {id: grenadiers, kind: Piece, side: german, counter: grenadier_platoon, hex: 0203, facing: southeast}
  - {id: panzer, kind: Piece, side: german, counter: panzer_iv, hex: 0102, facing: southeast}
  - {id: rifles, kind: Piece, side: soviet, counter: rifle_platoon, hex: 0803, facing: northwest}
  - {id: tank, kind: Piece, side: soviet, counter: t34, hex: 0804, facing: northwest}
state:
  year: 1942
  sudden_death: 3
  pawn: 2
  fate: soviet
  air_support: german
  cubes: [2, 3, 5]
  random_cubes: 4
  available: {german: 1, soviet: 1}
  command_range: {german: 2, soviet: 2}
  random_assets: {german: 2, soviet: 2}
  objectives: [0403, 0503, 0405]
names:
  grenadier: Grenadier squad
  grenadier_platoon: Grenadier platoon
  rifle: Rifle squad
  rifle_platoon: Rifle platoon
  panzer_iv: Panzer IV
  t34: T-34
  defences: The Soviet outpost
  grenadiers: 1st Grenadier Platoon
  panzer: Panzer Anton
  rifles: 1st Rifle Platoon
  tank: T-34 Boris
  0403: Crossroads
  0503: Farm
  0405: Cemetery
