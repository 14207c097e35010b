# Invented. Tanks and infantry cross a stream at 1800 to take a village and the ridge behind it. Night falls on turn 5.
title: "The ridge at dusk: combined arms (invented)"
map:
  columns: 18
  rows: 12
  labels: CC.RR
  terrain:
    village: [10.06, 11.06, 11.07]
    buildings: [07.06, 12.10]
    benchmark: [13.03]
    woods: [04.02, 04.03, 05.03, 09.09, 10.09, 10.10, 15.05, 16.05, 03.10]
    rough: [08.04, 09.04, 12.05, 13.03, 06.08]
    marsh: [06.11, 07.11, 07.12]
    stream: [06.04-07.04, 06.04-07.05, 06.05-07.05, 06.05-07.06, 06.06-07.06, 06.06-07.07, 06.07-07.07, 06.07-07.08]
    bridge: [06.06-07.06]
    road: [01.06-02.06, 02.06-03.06, 03.06-04.06, 04.06-05.06, 05.06-06.06, 06.06-07.06, 07.06-08.06,
           08.06-09.06, 09.06-10.06, 10.06-11.06, 11.06-12.06, 12.06-13.06, 13.06-14.06, 14.06-15.06,
           15.06-16.06, 16.06-17.06, 17.06-18.06]
  markers:
    mines: {08.06: mined, 08.07: mined, 09.05: mined}
  elevation: {
    01.01: 5, 01.02: 15, 01.03: 15, 01.04: 15, 01.05: 5,
    02.01: 15, 02.02: 25, 02.03: 25, 02.04: 15, 02.05: 5,
    03.01: 15, 03.02: 25, 03.03: 35, 03.04: 25, 03.05: 15,
    04.01: 15, 04.02: 25, 04.03: 25, 04.04: 15, 04.05: 5,
    05.01: 5, 05.02: 15, 05.03: 15, 05.04: 15, 05.05: 5,
    06.02: 5, 06.03: 5,
    08.01: 5, 08.02: 10, 08.03: 10, 08.04: 5,
    09.01: 15, 09.02: 20, 09.03: 20, 09.04: 20, 09.05: 15, 09.06: 5,
    10.01: 30, 10.02: 35, 10.03: 35, 10.04: 30, 10.05: 20, 10.06: 10, 10.07: 5, 10.08: 5,
    11.01: 35, 11.02: 40, 11.03: 45, 11.04: 40, 11.05: 35, 11.06: 20, 11.07: 10, 11.08: 15, 11.09: 10, 11.10: 5,
    12.01: 45, 12.02: 55, 12.03: 55, 12.04: 45, 12.05: 35, 12.06: 20, 12.07: 25, 12.08: 25, 12.09: 20, 12.10: 10,
    13.01: 40, 13.02: 55, 13.03: 70, 13.04: 55, 13.05: 40, 13.06: 30, 13.07: 30, 13.08: 35, 13.09: 30, 13.10: 20, 13.11: 10,
    14.01: 45, 14.02: 55, 14.03: 55, 14.04: 45, 14.05: 35, 14.06: 25, 14.07: 40, 14.08: 40, 14.09: 25, 14.10: 15, 14.11: 5,
    15.01: 35, 15.02: 40, 15.03: 45, 15.04: 40, 15.05: 35, 15.06: 20, 15.07: 30, 15.08: 35, 15.09: 30, 15.10: 20, 15.11: 10,
    16.01: 30, 16.02: 35, 16.03: 35, 16.04: 30, 16.05: 20, 16.06: 20, 16.07: 25, 16.08: 25, 16.09: 20, 16.10: 10,
    17.01: 15, 17.02: 20, 17.03: 20, 17.04: 20, 17.05: 15, 17.06: 5, 17.07: 10, 17.08: 15, 17.09: 10, 17.10: 5,
    18.01: 5, 18.02: 10, 18.03: 10, 18.04: 5, 18.07: 5, 18.08: 5}
records:
  - {id: rifle_battalion, kind: Formation, side: allied, prep: 2}
  - {id: squadron, kind: Formation, side: allied, boxed: no, track: [0, 1, 0, 1, 1]}
  - {id: grenadiers, kind: Formation, side: axis, prep: 1}
  - {id: panzer_company, kind: Formation, side: axis, boxed: no, track: [0, 1, 1]}
  - {id: field_regiment, kind: Battery, side: allied, calibre: 88, ammo: 8, rating: 1, in_battalion: yes}
  - {id: howitzers, kind: Battery, side: axis, calibre: 105, ammo: 5, emplaced: yes}
  - {id: opening_barrage, kind: Mission, side: allied, battery: field_regiment, shell: he, target: 10.06, plotted: 1, shoot: bad_shoot}
  - {id: the_attack, kind: OpSheet, side: allied, task: attack, objective: 12.05, alternate: hasty_defence,
     units: [able, baker, charlie, vickers, mortars, half_tracks, shermans, fireflies]}
  - {id: the_defence, kind: OpSheet, side: axis, task: hasty_defence, objective: 11.06, alternate: attack,
     units: [erste, zweite, spandau, pak, heavy_gun, flak, battery_guns, riders, panzers]}
units:
  - &rifles {id: able, kind: Piece, side: allied, formation: rifle_battalion, hex: 07.06, steps: 5, fp: 5, range: 4, morale: 3, ma: 6, mode: move}
  - {<<: *rifles, id: baker, hex: 08.09}
  - {<<: *rifles, id: charlie, hex: 05.06, carrier: half_tracks}
  - {<<: *rifles, id: vickers, type: mg, hex: 07.06, steps: 2, fp: 4, range: 6, mode: fire}
  - {<<: *rifles, id: mortars, type: mortar, hex: 04.03, steps: 2, fp: 6, range: 14, calibre: 81, mode: fire}
  - {<<: *rifles, id: half_tracks, type: carrier, hex: 05.06, steps: 2, fp: 1, range: 3, morale: null, defence: 1, drive: tracked, ma: 14}
  - &tanks {<<: *rifles, id: shermans, type: vehicle, formation: squadron, hex: 08.08, steps: 3, fp: 3, range: 6, morale: null,
     defence: 3, drive: tracked, ma: 13, takes_riders: yes}
  - {<<: *tanks, id: fireflies, hex: 07.03, steps: 2, fp: 5}
  - &line {<<: *rifles, id: erste, side: axis, formation: grenadiers, hex: 10.06, mode: fire, dug_in: yes}
  - {<<: *line, id: zweite, hex: 10.09, dug_in: no}
  - {<<: *line, id: spandau, type: mg, hex: 12.05, steps: 2, range: 6}
  - &gun {<<: *line, id: pak, type: at_gun, hex: 11.07, steps: 1, fp: 4, range: 6, morale: null, tow_only: yes}
  - {<<: *gun, id: heavy_gun, type: infantry_gun, hex: 13.03, fp: 7, range: 16, calibre: 150}
  - {<<: *gun, id: flak, type: aa_gun, hex: 14.06, fp: 3}
  - {<<: *gun, id: battery_guns, type: artillery, hex: 17.04, steps: 2, fp: 0, range: 0, calibre: 105, battery: howitzers}
  - {<<: *line, id: riders, type: section, hex: 14.07, steps: 2, fp: 3, dug_in: no, integral: 1, drive: wheeled, ma: 16,
     other_drive: foot, other_ma: 6}
  - {<<: *tanks, id: panzers, side: axis, formation: panzer_company, hex: null, fp: 4, arrives: 3, entry: 18.06}
state:
  hour: 18
  last_turn: 7
  opening_losses: {axis: 0, allied: 1}
  objectives: [11.06, 12.05, 13.03]
names:
  able: Able Platoon
  baker: Baker Platoon
  charlie: Charlie Platoon
  vickers: Vickers MG
  mortars: Mortar Section
  half_tracks: Half-track Section
  shermans: Sherman Troop
  fireflies: Firefly Troop
  erste: Erste Platoon
  zweite: Zweite Platoon
  spandau: Spandau MG
  pak: Pak Gun
  heavy_gun: Heavy Gun
  flak: Flak Gun
  battery_guns: Howitzer Section
  riders: Rider Section
  panzers: Panzer Platoon
  rifle_battalion: Rifle Battalion
  squadron: Tank Squadron
  grenadiers: Grenadier Battalion
  panzer_company: Panzer Company
  field_regiment: Field Regiment
  howitzers: Howitzer Battery
  opening_barrage: the opening barrage
  the_attack: Plan Ridge
  the_defence: Plan Village
  11.06: Village Square
  12.05: Spur
  13.03: Summit
