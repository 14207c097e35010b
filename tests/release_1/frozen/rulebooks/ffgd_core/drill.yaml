# For the examples. The map, the counters and the answers under `given` are made up.
title: A drill ground (invented)
map:
  columns: 2
  rows: 4
  terrain: {building: [0201], road: [0101-0201]}
records:
  - &small {id: small, kind: Counter, he: 8, ap: 2, range: 3, allowance: 4, copies: 6}
  - {<<: *small, id: big, size: platoon, he: 10, copies: 1, squads: small}
units:
  - {id: grenadiers, kind: Piece, side: german, counter: big, hex: 0101}
  - {id: rifles, kind: Piece, side: soviet, counter: small, hex: 0104}
given:
  command_state: mission
  may_activate: yes
  may_enter: yes
  may_fire: yes
  may_react: no
  in_sight: yes
  open_ground_cost: 1
  open_ground_cover: 0
  road_cost: 1
  attack_die: d10
  range_shift: 0
  melee_table: 0
  melee_cover: 0
  combined_hindrance: 1
  hindered: no
  attack_hits: no
  falls_to_further_hit: yes
  ammo_affects: no
  ammo_affects(HE, no): yes
  order_box: 1
