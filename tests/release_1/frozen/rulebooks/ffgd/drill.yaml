# For the examples. The map, the answers under `given` and most values are made up. The playbook gives the grenadiers'
# range, and HE + AP for the grenadiers (15), the T-34/76B (15 + 15) and the T-60 platoon (18, one counter).
title: A drill ground (invented)
map:
  columns: 7
  rows: 12
  terrain:
    woods: [0502]
    light_woods: [0503]
    cemetery: [0601]
    field: [0208]
    stream: [0207-0208]
    railway: [0702-0703]
records:
  - &foot {id: grenadier, kind: Counter, side: german, he: 10, ap: 5, range: 3, allowance: 6, copies: 6, letters: [L]}
  - {<<: *foot, id: pioneer, sapper: yes, letters: []}
  - {<<: *foot, id: recon, letters: []}
  - {<<: *foot, id: ig_18, arm: gun, letters: []}
  - &rifle {<<: *foot, id: rifle, side: soviet, he: 8, ap: 2, letters: []}
  - {<<: *rifle, id: rifle_platoon, size: platoon, he: 13, copies: 2, squads: rifle}
  - &tank {<<: *foot, id: panzer_iv, arm: vehicle, drive: tracked, armoured: yes, ap: 12, allowance: 12, letters: [A, H, S]}
  - {<<: *tank, id: kfz_250_1a, letters: [P]}
  - {<<: *tank, id: kfz_250_1b, letters: [P], carrier: kfz_250_1a, riders: recon}
  - {<<: *tank, id: tractor, drive: wheeled, armoured: no, letters: [U], tows: ig_18}
  - {<<: *tank, id: t34, side: soviet, he: 15, ap: 15, letters: [R]}
  - {<<: *tank, id: t60_platoon, side: soviet, size: platoon, he: 9, ap: 9, copies: 1, letters: [R]}
units:
  - {id: grenadiers, kind: Piece, side: german, counter: grenadier, hex: 0101}
  - {id: pioneers, kind: Piece, side: german, counter: pioneer, hex: 0201}
  - {id: panzer, kind: Piece, side: german, counter: panzer_iv, hex: 0301}
  - {id: rifles, kind: Piece, side: soviet, counter: rifle, hex: 0104}
  - {id: tank, kind: Piece, side: soviet, counter: t34, hex: 0304}
  - {id: german_post, kind: CommandMarker, side: german, hex: 0101}
  - {id: soviet_post, kind: CommandMarker, side: soviet, hex: 0104}
given:
  command_state: mission
  may_activate: yes
  may_enter: yes
  may_stack: yes
  may_fire: yes
  may_react: no
  in_sight: yes
  in_front_arc: yes
  is_spotted: yes
  shows_m: no
  open_ground_cost: 1
  open_ground_cover: 0
  smoke_hindrance: 5
  attack_die: d10
  range_shift: 0
  melee_table: 0
  melee_cover: 0
  mine_firepower: 10
  combined_hindrance: 1
  hindered: no
  attack_hits: no
  falls_to_further_hit: yes
  ammo_affects: no
  ammo_affects(HE, no): yes
  ammo_affects(AP, yes): yes
  barrage_table: 26
  blast_radius(heavy_guns): 0
  blast_radius(medium_guns): 0
  blast_radius(light_guns): 0
  blast_radius(heavy_tubes): 0
  blast_radius(light_tubes): 0
  blast_radius(strafing): 0
  blast_radius(bombing): 0
  blast_radius(dive_bombing): 0
  medium_smoke_cards: 1
