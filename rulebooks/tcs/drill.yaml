# The ground on which the examples are played. Every rating and chart value here is made up for them.
title: Drill ground for the examples (made-up values)
map:
  columns: 22
  rows: 18
  terrain:
    # Column 5 is open, for fire. Column 15 tests movement, and columns 18 to 22 test sight.
    woods: [1503, 1803, 2102, 0807]
    marsh: [1505]
    village: [2105]
    buildings: [0907]
    benchmark: [1806]
    road: [1502-1503, 1507-1508]
    stream: [1507-1508, 1509-1510]
    bridge: [1507-1508]
  elevation: {1512: 20, 1513: 60, 1801: 60, 1810: 10}
records:
  - {id: first, kind: Formation, side: allied}
  - {id: second, kind: Formation, side: allied}
  - {id: attached, kind: Formation, side: allied, boxed: no}
  - {id: squadron, kind: Formation, side: allied, boxed: no, track: [0, 1, 0, 1]}
  - {id: enemy_battalion, kind: Formation, side: axis}
  - {id: battery, kind: Battery, side: allied, calibre: 105, ammo: 10}
units:
  # Only `rifles` and `foe` start on the map; an example places the others that it needs.
  - &allied {id: rifles, kind: Piece, side: allied, formation: first, type: platoon, steps: 5, fp: 4, range: 4, morale: 3, ma: 6, hex: 0505}
  - &reserve {<<: *allied, id: others, hex: null}
  - {<<: *reserve, id: scouts, type: section, steps: 2}
  - {<<: *reserve, id: gunners, type: mg, steps: 2, morale: 4, range: 6}
  - {<<: *reserve, id: tubes, type: mortar, steps: 2, fp: 6, range: 12, calibre: 81}
  - {<<: *reserve, id: pak, type: at_gun, steps: 1, fp: 5, range: 6, tow_only: yes}
  - {<<: *reserve, id: howitzer, type: infantry_gun, steps: 1, fp: 8, range: 20, calibre: 150}
  - {<<: *reserve, id: guns, type: artillery, steps: 3, fp: 0, range: 0, calibre: 105, battery: battery}
  - &tank {<<: *reserve, id: tanks, type: vehicle, steps: 2, fp: 3, range: 6, morale: null, defence: 3, ma: 14,
     drive: tracked, formation: null}
  - {<<: *tank, id: trucks, type: carrier, fp: 0, range: 0, defence: 0, ma: 12, drive: wheeled, mode: move, formation: first}
  - &axis {<<: *allied, id: foe, side: axis, formation: enemy_battalion, hex: 0507}
  - {<<: *axis, id: foe_mg, type: mg, steps: 2, range: 6, hex: null}
  - {<<: *axis, id: flak, type: aa_gun, steps: 1, hex: null}
  - {<<: *tank, id: panzers, side: axis}
state: {hour: 12}
given:
  assigned: yes
  keeps_to_sheet: yes
  terrain_cost: 1
  terrain_cost(woods, foot): 2
  terrain_cost(woods, tracked): 6
  terrain_cost(marsh, foot): 9
  terrain_cost(marsh, tracked): none
  terrain_cost(road, foot): 1/2
  contour_cost: 1
  terrain_cover: open
  terrain_cover(woods): protective
  terrain_cover(buildings): partly_protective
  light_at: day
  light_at(19): twilight
  light_at(21): night
  light_at(22): night
  turn_minutes: 20
  visibility: 15
  obstructs: no
  obstructs(over): yes
  spotting_range: 4
  area_column: c5
  point_column: c5
  fire_table: NE
  infantry_bonus: 0
  range_shift: 0
  terrain_shift: 0
  stacking_shift: 0
  other_shift: 0
  band_shift: 0
  point_terrain_shift: 0
  armour_shift: 0
  at_range: 1
  at_table: no
  morale_table: no_effect
  stress_modifier: 0
  cover_modifier: 0
  unprinted_morale: 2
  trapped: yes
  adjustment_table: good_shoot
  barrage_fp: 8
  barrage_radius: 0
  artillery_point_table: 0
  sorties_available: 0
  flak_range: 5
  weighted_turns_gained: 2
names:
  first: 1st Battalion
  second: 2nd Battalion
  attached: Attached Company
  squadron: Tank Squadron
  enemy_battalion: Enemy Battalion
  battery: Field Battery
  rifles: Rifle Platoon
  others: Second Platoon
  scouts: Scout Section
  gunners: MG Section
  tubes: Mortar Section
  pak: AT Gun
  howitzer: Infantry Gun
  guns: Gun Section
  tanks: Tank Troop
  trucks: Truck Section
  foe: Enemy Platoon
  foe_mg: Enemy MG
  flak: Flak Gun
  panzers: Panzer Platoon
