# The ground on which the examples are played. Every rating and chart value here is made up for them.
title: Drill ground for the examples (made-up values)
map:
  columns: 20
  rows: 16
  terrain:
    # Column 4 is open. Column 8 tests movement, and columns 11 to 19 test sight.
    woods: [0802, 1103, 1104, 1105, 1106, 1801, 1804, 1805]
    marsh: [0804]
    road: [0801-0802, 0806-0807]
    river: [0806-0807, 0809-0810]
    bridge: [0806-0807]
    strongpoint: [1102]
    hill: [1107, 1301]
    crest: [1502-1503, 1505-1506, 1807-1808]
records:
  - {id: first, kind: Division, side: allied, command_rating: 3, dispatch_rating: 2,
     park_markers: 2, roadblock_markers: 1, rearguard_markers: 1}
  - {id: second, kind: Division, side: allied, arrives: 3}
  - {id: panzers, kind: Division, side: german}
  - {id: battalion, kind: Formation, side: allied, division: first}
  - {id: squadron, kind: Formation, side: allied, division: first}
  - {id: battle_group, kind: Formation, side: german, division: panzers}
  - {id: allied_command, kind: DirectCommand, side: allied}
  - {id: german_command, kind: DirectCommand, side: german}
  - {id: events, kind: EventChit}
  - {id: navy, kind: NavalChit}
  - {id: marines, kind: MarineChit}
units:
  # Only these two start on the map; an example places the others that it needs.
  - {id: colonel, kind: Leader, side: allied, division: first, formation: battalion, hex: 0202,
     command_range: 30, attachments: 1}
  - {id: guard, kind: Company, side: allied, division: first, formation: battalion, hex: 0202, tq: 5, ma: 4}
  - &allied {id: rifles, kind: Company, side: allied, division: first, formation: battalion, tq: 5, ma: 4}
  - {<<: *allied, id: scouts}
  - {<<: *allied, id: sappers, role: engineer}
  - {<<: *allied, id: mortars, weapon: light_mortar, range: 2}
  - {<<: *allied, id: lorried, transport: wheeled, mounted_ma: 5}
  - {<<: *allied, id: at_gun, role: gun, weapon: armour_piercing, range: 6, ma: null, manhandled: yes}
  - {<<: *allied, id: howitzer, role: gun, weapon: indirect_he, range: 12, ma: null, formation: null, stripe: white,
     transport: wheeled, mounted_ma: 8, radio: 4, radio_in_contact: 7}
  - {<<: *allied, id: tanks, role: vehicle, drive: tracked, ma: 8, armoured: yes, formation: null, stripe: white}
  - {<<: *allied, id: cars, role: vehicle, drive: wheeled, ma: 8, formation: null, stripe: black}
  - {id: major, kind: Leader, side: allied, division: first, formation: squadron, command_range: 3}
  - {<<: *allied, id: troopers, formation: squadron}
  - &german {id: mg, kind: Company, side: german, division: panzers, formation: battle_group, tq: 5, ma: 4, range: 2}
  - {<<: *german, id: grenadiers}
state:
  hour: 11
  last_turn: 2
  entry_hexes: {allied: [0116], german: [2016]}
given:
  terrain_cost: 1
  terrain_cost(woods, foot, no): 2
  terrain_cost(woods, wheeled, no): none
  terrain_cost(marsh, foot, no): 9
  terrain_cost(river, foot, no): none
  terrain_cost(river, foot, yes): none
  terrain_cost(road, foot, no): 1/2
  terrain_cost(road, foot, yes): 1/2
  terrain_cost(bridge, foot, yes): 0
  weather_cost: 0
  blocks_sight: no
  blocks_sight(woods): yes
  blocks_sight(crest): yes
  terrain_fire: 0
  terrain_fire(woods, no): -2
  mass_modifier: 0
  marker_effect: 0
  suppressed_may: no
  suppressed_may(recovery): yes
  keeps_fire_zone: no
  is_night: no
  is_night(23): yes
  next_hour: 13
  next_hour(19): 23
names:
  first: 1st Division
  second: 2nd Division
  panzers: Panzer Division
  battalion: Rifle Battalion
  squadron: Cavalry Squadron
  battle_group: Battle Group
  allied_command: Allied Direct Command
  german_command: German Direct Command
  events: Event
  navy: Naval
  marines: Royal Marine
  colonel: the Colonel
  major: the Major
  guard: Guard Company
  rifles: Rifle Company
  scouts: Scout Company
  sappers: Sapper Company
  mortars: Mortar Platoon
  lorried: Lorried Company
  at_gun: Anti-tank Battery
  howitzer: Howitzer Battery
  tanks: Tank Squadron
  cars: Scout Car Squadron
  troopers: Cavalry Troop
  mg: MG Company
  grenadiers: Grenadier Company
