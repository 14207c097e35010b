# Invented. Two divisions a side meet on a river; one battalion of each side arrives on turn 2.
title: "The river line: two divisions a side (invented)"
map:
  columns: 40
  rows: 30
  terrain:
    village: [0806, 0824, 1015, 1611, 2006, 2024, 2115, 2520, 3115, 3306, 3324]
    city: [2114, 2215]
    woods: [0629, 0630, 0729, 0730, 0827, 0828, 0829, 0830, 1413, 1514, 1523, 1613, 1713, 1714, 1717, 1725, 1726,
      1802, 1814, 1816, 1817, 1825, 1826, 1901, 1902, 1903, 1916, 1917, 1918, 2001, 2002, 2016, 2101, 2203, 2204,
      2205, 2219, 2304, 2305, 2320, 2419, 2420, 2507, 2519, 2528, 2529, 2530, 2607, 2608, 2609, 2619, 2628, 2629,
      2630, 2702, 2705, 2708, 2709, 2729, 3410, 3411, 3412, 3501, 3502, 3511, 3512, 3513, 3601, 3602, 3603, 3611,
      3702, 3801]
    orchard: [0126, 0127, 0226, 0227, 0326, 1409, 1419, 1420, 1509, 1510, 1608, 1609, 1629, 1630, 1730, 1829, 1930,
      2216, 2312, 2316, 2317, 2330, 2411, 2416, 2429, 2511, 2512, 2611, 3316, 3326, 3416, 3420, 3421, 3429, 3516,
      3517, 3518, 3521, 3528, 3529, 3620, 3621, 3628, 3629]
    marsh: [1720, 1818, 1819, 1919, 2018, 2019, 2119, 2120]
    objective: [2006, 2115, 2024, 1611, 2520]
    hill: [1510, 1511, 2620, 2621]
    observation_post: [2114]
    strongpoint: [3115]
    crest: [1510-1610, 1511-1610, 2620-2521, 2621-2521]
    road: [0106-0206, 0206-0306, 0306-0406, 0406-0506, 0506-0606, 0606-0706, 0706-0806, 0806-0906, 0906-1006,
      1006-1106, 1106-1206, 1206-1306, 1306-1406, 1406-1506, 1506-1606, 1606-1706, 1706-1806, 1806-1906, 1906-2006,
      2006-2106, 2106-2206, 2206-2306, 2306-2406, 2406-2506, 2506-2606, 2606-2706, 2706-2806, 2806-2906, 2906-3006,
      3006-3106, 3106-3206, 3206-3306, 3306-3406, 3406-3506, 3506-3606, 3606-3706, 3706-3806, 3806-3906, 3906-4006,
      0115-0215, 0215-0315, 0315-0415, 0415-0515, 0515-0615, 0615-0715, 0715-0815, 0815-0915, 0915-1015, 1015-1115,
      1115-1215, 1215-1315, 1315-1415, 1415-1515, 1515-1615, 1615-1715, 1715-1815, 1815-1915, 1915-2015, 2015-2115,
      2115-2215, 2215-2315, 2315-2415, 2415-2515, 2515-2615, 2615-2715, 2715-2815, 2815-2915, 2915-3015, 3015-3115,
      3115-3215, 3215-3315, 3315-3415, 3415-3515, 3515-3615, 3615-3715, 3715-3815, 3815-3915, 3915-4015, 0124-0224,
      0224-0324, 0324-0424, 0424-0524, 0524-0624, 0624-0724, 0724-0824, 0824-0924, 0924-1024, 1024-1124, 1124-1224,
      1224-1324, 1324-1424, 1424-1524, 1524-1624, 1624-1724, 1724-1824, 1824-1924, 1924-2024, 2024-2124, 2124-2224,
      2224-2324, 2324-2424, 2424-2524, 2524-2624, 2624-2724, 2724-2824, 2824-2924, 2924-3024, 3024-3124, 3124-3224,
      3224-3324, 3324-3424, 3424-3524, 3524-3624, 3624-3724, 3724-3824, 3824-3924, 3924-4024, 1006-1007, 1007-1008,
      1008-1009, 1009-1010, 1010-1011, 1011-1012, 1012-1013, 1013-1014, 1014-1015, 1015-1016, 1016-1017, 1017-1018,
      1018-1019, 1019-1020, 1020-1021, 1021-1022, 1022-1023, 1023-1024, 3106-3107, 3107-3108, 3108-3109, 3109-3110,
      3110-3111, 3111-3112, 3112-3113, 3113-3114, 3114-3115, 3115-3116, 3116-3117, 3117-3118, 3118-3119, 3119-3120,
      3120-3121, 3121-3122, 3122-3123, 3123-3124]
    river: [2009-2109, 2009-2110, 2010-2110, 2010-2111, 2011-2111, 2011-2112, 2012-2112, 2012-2113, 2013-2113,
      2013-2114, 2014-2114, 2014-2115, 2015-2115, 2015-2116, 2016-2116, 2016-2117, 2017-2117, 2017-2118, 2018-2118,
      2018-2119, 2019-2119, 2019-2120, 2020-2120, 2020-2121, 2021-2121, 2021-2122]
    stream: [2001-2101, 2001-2102, 2002-2102, 2002-2103, 2003-2103, 2003-2104, 2004-2104, 2004-2105, 2005-2105,
      2005-2106, 2006-2106, 2006-2107, 2007-2107, 2007-2108, 2008-2108, 2008-2109, 2022-2122, 2022-2123, 2023-2123,
      2023-2124, 2024-2124, 2024-2125, 2025-2125, 2025-2126, 2026-2126, 2026-2127, 2027-2127, 2027-2128, 2028-2128,
      2028-2129, 2029-2129, 2029-2130, 2030-2130]
    bridge: [2006-2106, 2015-2115, 2024-2124]
    ferry: [2019-2119]
records:
  - {id: blue, kind: Division, side: allied, cp: 6, dp: 4, command_rating: 4, dispatch_rating: 5,
     park_markers: 1, roadblock_markers: 2, rearguard_markers: 2}
  - {id: blue_1, kind: Formation, side: allied, division: blue}
  - {id: blue_2, kind: Formation, side: allied, division: blue}
  - {id: blue_3, kind: Formation, side: allied, division: blue}
  - {id: green, kind: Division, side: allied, cp: 6, dp: 4, command_rating: 4, dispatch_rating: 5,
     park_markers: 1, roadblock_markers: 2, rearguard_markers: 2}
  - {id: green_1, kind: Formation, side: allied, division: green}
  - {id: green_2, kind: Formation, side: allied, division: green}
  - {id: green_3, kind: Formation, side: allied, division: green}
  - {id: grey, kind: Division, side: german, cp: 6, dp: 4, command_rating: 4, dispatch_rating: 5,
     park_markers: 1, roadblock_markers: 2, rearguard_markers: 2}
  - {id: grey_1, kind: Formation, side: german, division: grey}
  - {id: grey_2, kind: Formation, side: german, division: grey}
  - {id: grey_3, kind: Formation, side: german, division: grey}
  - {id: brown, kind: Division, side: german, cp: 6, dp: 4, command_rating: 4, dispatch_rating: 5,
     park_markers: 1, roadblock_markers: 2, rearguard_markers: 2}
  - {id: brown_1, kind: Formation, side: german, division: brown}
  - {id: brown_2, kind: Formation, side: german, division: brown}
  - {id: brown_3, kind: Formation, side: german, division: brown}
  - {id: allied_command, kind: DirectCommand, side: allied}
  - {id: german_command, kind: DirectCommand, side: german}
  - {id: events, kind: EventChit}
  - {id: navy, kind: NavalChit, side: allied}
units:
  # Blue division
  - {id: blue_1_hq, kind: Leader, side: allied, division: blue, formation: blue_1, hex: 1205,
     command_range: 5, attachments: 2}
  - &rifles {id: blue_1a, kind: Company, side: allied, division: blue, formation: blue_1, hex: 1205, tq: 5, firepower:
     4, assault_rating: 4, range: 2, ma: 4}
  - {<<: *rifles, id: blue_1b, side: allied, division: blue, formation: blue_1, hex: 1304}
  - {<<: *rifles, id: blue_1c, side: allied, division: blue, formation: blue_1, hex: 1306}
  - {<<: *rifles, id: blue_1d, side: allied, division: blue, formation: blue_1, hex: 1305}
  - &support {id: blue_1e, kind: Company, side: allied, division: blue, formation: blue_1, hex: 1206, tq: 5, steps: 1,
     weapon: light_mortar, firepower: 3, assault_rating: 2, range: 3, ma: 4}
  - &mortars {id: blue_1f, kind: Company, side: allied, division: blue, formation: blue_1, hex: 1105, tq: 4, steps: 1,
     role: gun, weapon: mortar, firepower: 4, range: 6, ma: 3}
  - {id: blue_2_hq, kind: Leader, side: allied, division: blue, formation: blue_2, hex: 1210,
     command_range: 5, attachments: 2}
  - {<<: *rifles, id: blue_2a, side: allied, division: blue, formation: blue_2, hex: 1210}
  - {<<: *rifles, id: blue_2b, side: allied, division: blue, formation: blue_2, hex: 1309}
  - {<<: *rifles, id: blue_2c, side: allied, division: blue, formation: blue_2, hex: 1311}
  - {<<: *rifles, id: blue_2d, side: allied, division: blue, formation: blue_2, hex: 1310}
  - {<<: *support, id: blue_2e, side: allied, division: blue, formation: blue_2, hex: 1211}
  - {<<: *mortars, id: blue_2f, side: allied, division: blue, formation: blue_2, hex: 1110}
  - {id: blue_3_hq, kind: Leader, side: allied, division: blue, formation: blue_3, hex: 1214,
     command_range: 5, attachments: 2}
  - &tanks {id: blue_3a, kind: Company, side: allied, division: blue, formation: blue_3, hex: 1214, tq: 5, role:
     vehicle, weapon: dual_purpose, armoured: yes, defence: -2, firepower: 5, assault_rating: 4, range: 4, drive:
     tracked, ma: 12}
  - {<<: *tanks, id: blue_3b, side: allied, division: blue, formation: blue_3, hex: 1313}
  - {<<: *tanks, id: blue_3c, side: allied, division: blue, formation: blue_3, hex: 1315}
  - &motor {id: blue_3d, kind: Company, side: allied, division: blue, formation: blue_3, hex: 1314, tq: 5, firepower:
     4, assault_rating: 4, range: 2, ma: 4, transport: wheeled, mounted_ma: 14}
  - {<<: *motor, id: blue_3e, side: allied, division: blue, formation: blue_3, hex: 1215}
  - {<<: *motor, id: blue_3f, side: allied, division: blue, formation: blue_3, hex: 1114}
  - &guns {id: blue_guns_1, kind: Company, side: allied, division: blue, hex: 0908, tq: 4, role: gun, weapon:
     indirect_he, stripe: white, defence: 1, firepower: 5, range: 20, transport: wheeled, mounted_ma: 12, radio: 5,
     radio_in_contact: 7}
  - {<<: *guns, id: blue_guns_2, side: allied, division: blue, hex: 0908}
  - &antitank {id: blue_antitank, kind: Company, side: allied, division: blue, hex: 1107, tq: 5, steps: 1, role: gun,
     weapon: armour_piercing, stripe: black, firepower: 5, range: 4, manhandled: yes, transport: wheeled, mounted_ma:
     12}
  - &sappers {id: blue_sappers, kind: Company, side: allied, division: blue, hex: 1208, tq: 6, role: engineer, stripe:
     white, firepower: 3, assault_rating: 5, ma: 4}
  # Green division
  - {id: green_1_hq, kind: Leader, side: allied, division: green, formation: green_1, hex: 1219,
     command_range: 5, attachments: 2}
  - {<<: *rifles, id: green_1a, side: allied, division: green, formation: green_1, hex: 1219}
  - {<<: *rifles, id: green_1b, side: allied, division: green, formation: green_1, hex: 1318}
  - {<<: *rifles, id: green_1c, side: allied, division: green, formation: green_1, hex: 1320}
  - {<<: *rifles, id: green_1d, side: allied, division: green, formation: green_1, hex: 1319}
  - {<<: *support, id: green_1e, side: allied, division: green, formation: green_1, hex: 1220}
  - {<<: *mortars, id: green_1f, side: allied, division: green, formation: green_1, hex: 1119}
  - {id: green_2_hq, kind: Leader, side: allied, division: green, formation: green_2, hex: 1224,
     command_range: 5, attachments: 2}
  - {<<: *rifles, id: green_2a, side: allied, division: green, formation: green_2, hex: 1224}
  - {<<: *rifles, id: green_2b, side: allied, division: green, formation: green_2, hex: 1323}
  - {<<: *rifles, id: green_2c, side: allied, division: green, formation: green_2, hex: 1325}
  - {<<: *rifles, id: green_2d, side: allied, division: green, formation: green_2, hex: 1324}
  - {<<: *support, id: green_2e, side: allied, division: green, formation: green_2, hex: 1225}
  - {<<: *mortars, id: green_2f, side: allied, division: green, formation: green_2, hex: 1124}
  - {id: green_3_hq, kind: Leader, side: allied, division: green, formation: green_3, arrives: 2, entry: 0115,
     command_range: 5, attachments: 2}
  - {<<: *tanks, id: green_3a, side: allied, division: green, formation: green_3, hex: null, arrives: 2, entry: 0115}
  - {<<: *tanks, id: green_3b, side: allied, division: green, formation: green_3, hex: null, arrives: 2, entry: 0115}
  - {<<: *tanks, id: green_3c, side: allied, division: green, formation: green_3, hex: null, arrives: 2, entry: 0115}
  - {<<: *motor, id: green_3d, side: allied, division: green, formation: green_3, hex: null, arrives: 2, entry: 0115}
  - {<<: *motor, id: green_3e, side: allied, division: green, formation: green_3, hex: null, arrives: 2, entry: 0115}
  - {<<: *motor, id: green_3f, side: allied, division: green, formation: green_3, hex: null, arrives: 2, entry: 0115}
  - {<<: *guns, id: green_guns_1, side: allied, division: green, hex: 0922}
  - {<<: *guns, id: green_guns_2, side: allied, division: green, hex: 0922}
  - {<<: *antitank, id: green_antitank, side: allied, division: green, hex: 1121}
  - {<<: *sappers, id: green_sappers, side: allied, division: green, hex: 1222}
  # Grey division
  - {id: grey_1_hq, kind: Leader, side: german, division: grey, formation: grey_1, hex: 2905,
     command_range: 5, attachments: 2}
  - {<<: *rifles, id: grey_1a, side: german, division: grey, formation: grey_1, hex: 2905}
  - {<<: *rifles, id: grey_1b, side: german, division: grey, formation: grey_1, hex: 2804}
  - {<<: *rifles, id: grey_1c, side: german, division: grey, formation: grey_1, hex: 2806}
  - {<<: *rifles, id: grey_1d, side: german, division: grey, formation: grey_1, hex: 2805}
  - {<<: *support, id: grey_1e, side: german, division: grey, formation: grey_1, hex: 2906}
  - {<<: *mortars, id: grey_1f, side: german, division: grey, formation: grey_1, hex: 3005}
  - {id: grey_2_hq, kind: Leader, side: german, division: grey, formation: grey_2, hex: 2910,
     command_range: 5, attachments: 2}
  - {<<: *rifles, id: grey_2a, side: german, division: grey, formation: grey_2, hex: 2910}
  - {<<: *rifles, id: grey_2b, side: german, division: grey, formation: grey_2, hex: 2809}
  - {<<: *rifles, id: grey_2c, side: german, division: grey, formation: grey_2, hex: 2811}
  - {<<: *rifles, id: grey_2d, side: german, division: grey, formation: grey_2, hex: 2810}
  - {<<: *support, id: grey_2e, side: german, division: grey, formation: grey_2, hex: 2911}
  - {<<: *mortars, id: grey_2f, side: german, division: grey, formation: grey_2, hex: 3010}
  - {id: grey_3_hq, kind: Leader, side: german, division: grey, formation: grey_3, hex: 2914,
     command_range: 5, attachments: 2}
  - {<<: *tanks, id: grey_3a, side: german, division: grey, formation: grey_3, hex: 2914}
  - {<<: *tanks, id: grey_3b, side: german, division: grey, formation: grey_3, hex: 2813}
  - {<<: *tanks, id: grey_3c, side: german, division: grey, formation: grey_3, hex: 2815}
  - {<<: *motor, id: grey_3d, side: german, division: grey, formation: grey_3, hex: 2814}
  - {<<: *motor, id: grey_3e, side: german, division: grey, formation: grey_3, hex: 2915}
  - {<<: *motor, id: grey_3f, side: german, division: grey, formation: grey_3, hex: 3014}
  - {<<: *guns, id: grey_guns_1, side: german, division: grey, hex: 3208}
  - {<<: *guns, id: grey_guns_2, side: german, division: grey, hex: 3208}
  - {<<: *antitank, id: grey_antitank, side: german, division: grey, hex: 3007}
  - {<<: *sappers, id: grey_sappers, side: german, division: grey, hex: 2908}
  # Brown division
  - {id: brown_1_hq, kind: Leader, side: german, division: brown, formation: brown_1, hex: 2919,
     command_range: 5, attachments: 2}
  - {<<: *rifles, id: brown_1a, side: german, division: brown, formation: brown_1, hex: 2919}
  - {<<: *rifles, id: brown_1b, side: german, division: brown, formation: brown_1, hex: 2818}
  - {<<: *rifles, id: brown_1c, side: german, division: brown, formation: brown_1, hex: 2820}
  - {<<: *rifles, id: brown_1d, side: german, division: brown, formation: brown_1, hex: 2819}
  - {<<: *support, id: brown_1e, side: german, division: brown, formation: brown_1, hex: 2920}
  - {<<: *mortars, id: brown_1f, side: german, division: brown, formation: brown_1, hex: 3019}
  - {id: brown_2_hq, kind: Leader, side: german, division: brown, formation: brown_2, hex: 2924,
     command_range: 5, attachments: 2}
  - {<<: *rifles, id: brown_2a, side: german, division: brown, formation: brown_2, hex: 2924}
  - {<<: *rifles, id: brown_2b, side: german, division: brown, formation: brown_2, hex: 2823}
  - {<<: *rifles, id: brown_2c, side: german, division: brown, formation: brown_2, hex: 2825}
  - {<<: *rifles, id: brown_2d, side: german, division: brown, formation: brown_2, hex: 2824}
  - {<<: *support, id: brown_2e, side: german, division: brown, formation: brown_2, hex: 2925}
  - {<<: *mortars, id: brown_2f, side: german, division: brown, formation: brown_2, hex: 3024}
  - {id: brown_3_hq, kind: Leader, side: german, division: brown, formation: brown_3, arrives: 2, entry: 4015,
     command_range: 5, attachments: 2}
  - {<<: *tanks, id: brown_3a, side: german, division: brown, formation: brown_3, hex: null, arrives: 2, entry: 4015}
  - {<<: *tanks, id: brown_3b, side: german, division: brown, formation: brown_3, hex: null, arrives: 2, entry: 4015}
  - {<<: *tanks, id: brown_3c, side: german, division: brown, formation: brown_3, hex: null, arrives: 2, entry: 4015}
  - {<<: *motor, id: brown_3d, side: german, division: brown, formation: brown_3, hex: null, arrives: 2, entry: 4015}
  - {<<: *motor, id: brown_3e, side: german, division: brown, formation: brown_3, hex: null, arrives: 2, entry: 4015}
  - {<<: *motor, id: brown_3f, side: german, division: brown, formation: brown_3, hex: null, arrives: 2, entry: 4015}
  - {<<: *guns, id: brown_guns_1, side: german, division: brown, hex: 3222}
  - {<<: *guns, id: brown_guns_2, side: german, division: brown, hex: 3222}
  - {<<: *antitank, id: brown_antitank, side: german, division: brown, hex: 3021}
  - {<<: *sappers, id: brown_sappers, side: german, division: brown, hex: 2922}
state:
  hour: 7
  last_turn: 8
  objectives: [2006, 2115, 2024, 1611, 2520]
  entry_hexes: {allied: [0115], german: [4015]}
names:
  allied_command: Allied Direct Command
  german_command: German Direct Command
  events: Event
  navy: Naval
  2006: North Bridge
  2115: Midtown
  2024: South Bridge
  1611: Westhill
  2520: Easthill
  blue: Blue Division
  blue_1: 1st Blue Battalion
  blue_1_hq: 1st Blue HQ
  blue_1a: Blue 1A Rifle Company
  blue_1b: Blue 1B Rifle Company
  blue_1c: Blue 1C Rifle Company
  blue_1d: Blue 1D Rifle Company
  blue_1e: Blue 1E Support Company
  blue_1f: Blue 1F Mortar Company
  blue_2: 2nd Blue Battalion
  blue_2_hq: 2nd Blue HQ
  blue_2a: Blue 2A Rifle Company
  blue_2b: Blue 2B Rifle Company
  blue_2c: Blue 2C Rifle Company
  blue_2d: Blue 2D Rifle Company
  blue_2e: Blue 2E Support Company
  blue_2f: Blue 2F Mortar Company
  blue_3: 3rd Blue Battalion
  blue_3_hq: 3rd Blue HQ
  blue_3a: Blue 3A Tank Company
  blue_3b: Blue 3B Tank Company
  blue_3c: Blue 3C Tank Company
  blue_3d: Blue 3D Motor Company
  blue_3e: Blue 3E Motor Company
  blue_3f: Blue 3F Motor Company
  blue_guns_1: Blue 1st Battery
  blue_guns_2: Blue 2nd Battery
  blue_antitank: Blue Anti-tank Battery
  blue_sappers: Blue Sapper Company
  green: Green Division
  green_1: 1st Green Battalion
  green_1_hq: 1st Green HQ
  green_1a: Green 1A Rifle Company
  green_1b: Green 1B Rifle Company
  green_1c: Green 1C Rifle Company
  green_1d: Green 1D Rifle Company
  green_1e: Green 1E Support Company
  green_1f: Green 1F Mortar Company
  green_2: 2nd Green Battalion
  green_2_hq: 2nd Green HQ
  green_2a: Green 2A Rifle Company
  green_2b: Green 2B Rifle Company
  green_2c: Green 2C Rifle Company
  green_2d: Green 2D Rifle Company
  green_2e: Green 2E Support Company
  green_2f: Green 2F Mortar Company
  green_3: 3rd Green Battalion
  green_3_hq: 3rd Green HQ
  green_3a: Green 3A Tank Company
  green_3b: Green 3B Tank Company
  green_3c: Green 3C Tank Company
  green_3d: Green 3D Motor Company
  green_3e: Green 3E Motor Company
  green_3f: Green 3F Motor Company
  green_guns_1: Green 1st Battery
  green_guns_2: Green 2nd Battery
  green_antitank: Green Anti-tank Battery
  green_sappers: Green Sapper Company
  grey: Grey Division
  grey_1: 1st Grey Battalion
  grey_1_hq: 1st Grey HQ
  grey_1a: Grey 1A Rifle Company
  grey_1b: Grey 1B Rifle Company
  grey_1c: Grey 1C Rifle Company
  grey_1d: Grey 1D Rifle Company
  grey_1e: Grey 1E Support Company
  grey_1f: Grey 1F Mortar Company
  grey_2: 2nd Grey Battalion
  grey_2_hq: 2nd Grey HQ
  grey_2a: Grey 2A Rifle Company
  grey_2b: Grey 2B Rifle Company
  grey_2c: Grey 2C Rifle Company
  grey_2d: Grey 2D Rifle Company
  grey_2e: Grey 2E Support Company
  grey_2f: Grey 2F Mortar Company
  grey_3: 3rd Grey Battalion
  grey_3_hq: 3rd Grey HQ
  grey_3a: Grey 3A Tank Company
  grey_3b: Grey 3B Tank Company
  grey_3c: Grey 3C Tank Company
  grey_3d: Grey 3D Motor Company
  grey_3e: Grey 3E Motor Company
  grey_3f: Grey 3F Motor Company
  grey_guns_1: Grey 1st Battery
  grey_guns_2: Grey 2nd Battery
  grey_antitank: Grey Anti-tank Battery
  grey_sappers: Grey Sapper Company
  brown: Brown Division
  brown_1: 1st Brown Battalion
  brown_1_hq: 1st Brown HQ
  brown_1a: Brown 1A Rifle Company
  brown_1b: Brown 1B Rifle Company
  brown_1c: Brown 1C Rifle Company
  brown_1d: Brown 1D Rifle Company
  brown_1e: Brown 1E Support Company
  brown_1f: Brown 1F Mortar Company
  brown_2: 2nd Brown Battalion
  brown_2_hq: 2nd Brown HQ
  brown_2a: Brown 2A Rifle Company
  brown_2b: Brown 2B Rifle Company
  brown_2c: Brown 2C Rifle Company
  brown_2d: Brown 2D Rifle Company
  brown_2e: Brown 2E Support Company
  brown_2f: Brown 2F Mortar Company
  brown_3: 3rd Brown Battalion
  brown_3_hq: 3rd Brown HQ
  brown_3a: Brown 3A Tank Company
  brown_3b: Brown 3B Tank Company
  brown_3c: Brown 3C Tank Company
  brown_3d: Brown 3D Motor Company
  brown_3e: Brown 3E Motor Company
  brown_3f: Brown 3F Motor Company
  brown_guns_1: Brown 1st Battery
  brown_guns_2: Brown 2nd Battery
  brown_antitank: Brown Anti-tank Battery
  brown_sappers: Brown Sapper Company
