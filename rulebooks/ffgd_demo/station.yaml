# Invented. A motorised company attacks a fortified station. It uses every terrain, fortification and special action.
title: "The railway station: a prepared defence (invented)"
map:
  columns: 14
  rows: 9
  terrain:
    building: [0905, 1004, 1006]
    woods: [0402, 0502, 1108, 1202]
    light_woods: [0403, 0607, 1208]
    field: [0506, 0507, 0603, 0703]
    marsh: [0405, 0408, 0409]
    cemetery: [0807, 0808]
    treeline: [0402-0403]
    stream: [0304-0404, 0305-0404, 0305-0405, 0306-0405, 0306-0406]
    bridge: [0305-0405]
    wall: [0707-0807, 0708-0807, 0708-0808]
    railway: [0802-0902, 0802-0903, 0803-0903, 0803-0904, 0804-0904, 0804-0905, 0805-0905, 0805-0906, 0806-0906]
    road: [0105-0205, 0205-0305, 0305-0405, 0405-0505, 0505-0605, 0605-0705, 0705-0805, 0805-0905, 0905-1005,
           1005-1105, 1105-1205, 1205-1305, 1305-1405]
records:
  - &foot {id: grenadier, kind: Counter, side: german, he: 10, ap: 5, range: 3, allowance: 4, copies: 9, letters: [L]}
  - {<<: *foot, id: grenadier_platoon, size: platoon, he: 14, defence: 23, copies: 2, squads: grenadier}
  - {<<: *foot, id: pioneer, sapper: yes, copies: 2, letters: []}
  - {<<: *foot, id: recon, copies: 2}
  - {<<: *foot, id: infantry_gun, arm: gun, he: 13, range: 5, allowance: 1, copies: 1, letters: [H, S]}
  - &tank {<<: *foot, id: panzer_iv, arm: vehicle, drive: tracked, armoured: yes, he: 11, ap: 12, range: 4,
     allowance: 8, defence: 25, copies: 3, letters: [A, H, S]}
  - &track {<<: *tank, id: half_track, he: 8, ap: 2, defence: 20, copies: 1, letters: [P]}
  - {<<: *track, id: loaded_half_track, carrier: half_track, riders: recon}
  - {<<: *track, id: gun_tractor, drive: wheeled, armoured: no, he: 4, allowance: 10, letters: [U], tows: infantry_gun}
  - &rifle {<<: *foot, id: rifle, side: soviet, he: 9, ap: 3, letters: []}
  - {<<: *rifle, id: rifle_platoon, size: platoon, he: 13, defence: 23, copies: 2, squads: rifle}
  - {<<: *rifle, id: engineer, sapper: yes, copies: 1}
  - {<<: *rifle, id: anti_tank_gun, arm: gun, ap: 13, range: 4, allowance: 1, copies: 1, letters: [A]}
  - {<<: *tank, id: t34, side: soviet, defence: 26, letters: [R]}
  - {id: outworks, kind: Group, side: soviet, obstacles: [ditch, mines, roadblock, wire], hideouts: 2,
     hidden_shelters: [bunker], hidden_units: [rifle, anti_tank_gun],
     zone: [0602, 0603, 0604, 0605, 0606, 0702, 0703, 0704, 0705, 0706, 0707, 0803, 0804, 0805, 0806]}
  - {id: garrison, kind: Group, side: soviet, markers: 2, zone: [0904, 0905, 0906, 1004, 1005, 1006, 0807]}
  - {id: company, kind: Group, side: german, markers: 3, zone: [0103, 0104, 0105, 0106, 0204, 0205, 0206, 0303, 0307]}
  - {id: relief, kind: Group, side: soviet, arrives: 2, markers: 1, zone: [1404, 1405, 1406]}
units:
  - {id: station_pillbox, kind: Fortification, side: soviet, work: pillbox, hex: 0904, facing: southwest}
  - {id: trench, kind: Fortification, side: soviet, work: entrenchments, hex: 0906}
  - &soviet {id: first_rifles, kind: Piece, side: soviet, counter: rifle_platoon, group: garrison}
  - {<<: *soviet, id: second_rifles}
  - {<<: *soviet, id: engineers, counter: engineer}
  - {<<: *soviet, id: first_tank, counter: t34, group: relief}
  - {<<: *soviet, id: second_tank, counter: t34, group: relief}
  - &german {id: erster_zug, kind: Piece, side: german, counter: grenadier_platoon, group: company}
  - {<<: *german, id: zweiter_zug}
  - {<<: *german, id: pioneers, counter: pioneer}
  - {<<: *german, id: scouts, counter: loaded_half_track}
  - {<<: *german, id: tractor, counter: gun_tractor}
  - {<<: *german, id: first_panzer, counter: panzer_iv}
  - {<<: *german, id: second_panzer, counter: panzer_iv}
state:
  year: 1942
  sudden_death: 6
  pawn: 6
  fate: soviet
  air_support: soviet
  cubes: [3, 5]
  random_cubes: 8
  command_range: {german: 3, soviet: 2}
  named_assets: {german: [heavy_battery_smoke], soviet: [light_battery_smoke]}
  random_assets: {german: 3, soviet: 3}
  objectives: [0905, 0807, 0703]
names:
  grenadier: Grenadier squad
  grenadier_platoon: Grenadier platoon
  pioneer: Pioneer squad
  recon: Recon squad
  infantry_gun: Infantry gun
  panzer_iv: Panzer IV
  half_track: Half-track
  loaded_half_track: Loaded half-track
  gun_tractor: Gun tractor
  rifle: Rifle squad
  rifle_platoon: Rifle platoon
  engineer: Engineer squad
  anti_tank_gun: Anti-tank gun
  t34: T-34
  outworks: The Soviet outer line
  garrison: The Soviet garrison
  company: The German company
  relief: The Soviet relief force
  station_pillbox: Station Pillbox
  trench: Station Trench
  first_rifles: 1st Rifle Platoon
  second_rifles: 2nd Rifle Platoon
  engineers: Engineer Section
  first_tank: T-34 Boris
  second_tank: T-34 Vera
  erster_zug: 1st Grenadier Platoon
  zweiter_zug: 2nd Grenadier Platoon
  pioneers: Pioneer Section
  scouts: Scout Section
  tractor: Gun Section
  first_panzer: Panzer Anton
  second_panzer: Panzer Berta
  0905: Station
  0807: Cemetery
  0703: North Field
