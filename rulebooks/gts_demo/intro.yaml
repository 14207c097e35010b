# Invented. A battalion a side races for three farms; the map and the forces are the same from either edge.
title: "Three farms: a first game (invented)"
map:
  columns: 13
  rows: 7
  terrain:
    village: [0702, 0704, 0706]
    objective: [0702, 0704, 0706]
    woods: [0503, 0903, 0407, 1007, 0701]
    orchard: [0505, 0905, 0605, 0805]
    road: [0104-0204, 0204-0304, 0304-0404, 0404-0504, 0504-0604, 0604-0704,
           0704-0804, 0804-0904, 0904-1004, 1004-1104, 1104-1204, 1204-1304]
records:
  - {id: blue, kind: Division, side: allied, cp: 3, dp: 2, command_rating: 1, dispatch_rating: 4}
  - {id: grey, kind: Division, side: german, cp: 3, dp: 2, command_rating: 1, dispatch_rating: 4}
  - {id: first_battalion, kind: Formation, side: allied, division: blue}
  - {id: battle_group, kind: Formation, side: german, division: grey}
  - {id: allied_command, kind: DirectCommand, side: allied}
  - {id: german_command, kind: DirectCommand, side: german}
  - {id: events, kind: EventChit}
units:
  - {id: colonel, kind: Leader, side: allied, division: blue, formation: first_battalion, hex: 0204, command_range: 4}
  - &rifles {id: able, kind: Company, side: allied, division: blue, formation: first_battalion, hex: 0204,
     tq: 5, firepower: 4, assault_rating: 4, range: 2, ma: 4}
  - {<<: *rifles, id: baker, hex: 0202}
  - {<<: *rifles, id: charlie, hex: 0206}
  - &tanks {<<: *rifles, id: shermans, hex: 0104, role: vehicle, weapon: dual_purpose, armoured: yes, drive: tracked,
     ma: 9, range: 3, defence: -1}
  - {id: oberst, kind: Leader, side: german, division: grey, formation: battle_group, hex: 1204, command_range: 4}
  - {<<: *rifles, id: erste, side: german, division: grey, formation: battle_group, hex: 1204}
  - {<<: *rifles, id: zweite, side: german, division: grey, formation: battle_group, hex: 1202}
  - {<<: *rifles, id: dritte, side: german, division: grey, formation: battle_group, hex: 1206}
  - {<<: *tanks, id: panzers, side: german, division: grey, formation: battle_group, hex: 1304}
state:
  hour: 9
  last_turn: 4
  objectives: [0702, 0704, 0706]
  opening_cup: [blue, grey, first_battalion, battle_group, allied_command, german_command, events]
names:
  blue: Blue Division
  grey: Grey Division
  first_battalion: 1st Battalion
  battle_group: Kampfgruppe Grau
  allied_command: Allied Direct Command
  german_command: German Direct Command
  events: Event
  colonel: Colonel Ash
  able: Able Company
  baker: Baker Company
  charlie: Charlie Company
  shermans: Sherman Squadron
  oberst: Oberst Grau
  erste: 1. Kompanie
  zweite: 2. Kompanie
  dritte: 3. Kompanie
  panzers: Panzerkompanie
  0702: North Farm
  0704: Middle Farm
  0706: South Farm
