title: The spring offensive
map:
  columns: 25
  rows: 20
  layout: even-columns-low
  terrain:
    woods: [
      0208, 0309, 0310, 0603, 0702, 0703, 0708, 0709, 0803, 0807, 0808, 0911, 1002, 1009, 1010, 1101, 1102,
      1105, 1106, 1107, 1110, 1202, 1209, 1210, 1311, 1515, 1615, 1616, 1716, 1806, 1907, 1910, 2007, 2009,
      2010, 2011, 2110, 2112, 2211, 2212, 2312]
    marsh: [1304, 1306, 1507, 1508, 1607, 1708, 2209, 2309, 2408, 2409]
    hills: [
      0201, 0301, 0302, 0308, 0402, 0408, 0409, 0508, 0511, 0512, 0611, 0612, 1201, 1301, 1302, 1401, 2217,
      2317, 2318, 2319]
    lake: [2107, 2108, 2207, 2208]
    village: [1005, 1116, 1807]
    city: [1310, 2013]
    road: [
      0105-0205, 0205-0305, 0305-0405, 0405-0505, 0505-0605, 0605-0705, 0705-0805, 0805-0905, 0905-1005, 1005-1105,
      1105-1205, 1205-1305, 1305-1405, 1405-1505, 1505-1605, 1605-1705, 1705-1805, 1805-1905, 1905-2005, 2005-2105,
      2105-2205, 2205-2305, 2305-2405, 2405-2505, 0110-0210, 0210-0310, 0310-0410, 0410-0510, 0510-0610, 0610-0710,
      0710-0810, 0810-0910, 0910-1010, 1010-1110, 1110-1210, 1210-1310, 1310-1410, 1410-1510, 1510-1610, 1610-1710,
      1710-1810, 1810-1910, 1910-2010, 2010-2110, 2110-2210, 2210-2310, 2310-2410, 2410-2510, 0116-0216, 0216-0316,
      0316-0416, 0416-0516, 0516-0616, 0616-0716, 0716-0816, 0816-0916, 0916-1016, 1016-1116, 1116-1216, 1216-1316,
      1316-1416, 1416-1516, 1516-1616, 1616-1716, 1716-1816, 1816-1916, 1916-2016, 2016-2116, 2116-2216, 2216-2316,
      2316-2416, 2416-2516, 1305-1306, 1306-1307, 1307-1308, 1308-1309, 1309-1310, 1310-1311, 1311-1312, 1312-1313,
      1313-1314, 1314-1315, 1315-1316, 2005-2006, 2006-2007, 2007-2008, 2008-2009, 2009-2010, 2010-2011, 2011-2012,
      2012-2013, 2013-2014, 2014-2015, 2015-2016]
    river: [
      1501-1601, 1502-1601, 1502-1602, 1503-1602, 1503-1603, 1504-1603, 1504-1604, 1505-1604, 1505-1605, 1506-1605,
      1506-1606, 1507-1606, 1507-1607, 1508-1607, 1508-1608, 1509-1608, 1509-1609, 1510-1609, 1510-1610, 1511-1610,
      1511-1611, 1512-1611, 1512-1612, 1513-1612, 1513-1613, 1514-1613, 1514-1614, 1515-1614, 1515-1615, 1516-1615,
      1516-1616, 1517-1616, 1517-1617, 1518-1617, 1518-1618, 1519-1618, 1519-1619, 1520-1619, 1520-1620]
  markers:
    points: {1005: 2, 1310: 4, 1116: 2, 1807: 3, 2013: 5}
    owner: {1005: blue, 1310: blue, 1116: blue, 1807: blue, 2013: blue}
units:
  - {id: 1 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0703, speed: 5}
  - {id: 2 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0704, speed: 5}
  - {id: 3 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0705, speed: 5}
  - {id: 4 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0707, speed: 5}
  - {id: 5 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0709, speed: 5}
  - {id: 6 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0710, speed: 5}
  - {id: 7 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0711, speed: 5}
  - {id: 8 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0713, speed: 5}
  - {id: 9 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0715, speed: 5}
  - {id: 10 Rifle, kind: Unit, side: red, arm: infantry, front: [4, 5], back: [2, 3], hex: 0716, speed: 5}
  - {id: 1 Tank, kind: Unit, side: red, arm: armour, front: [8, 4], back: [4, 2], hex: 0605, speed: 10}
  - {id: 2 Tank, kind: Unit, side: red, arm: armour, front: [8, 4], back: [4, 2], hex: 0610, speed: 10}
  - {id: 3 Tank, kind: Unit, side: red, arm: armour, front: [8, 4], back: [4, 2], hex: 0610, speed: 10}
  - {id: 4 Tank, kind: Unit, side: red, arm: armour, front: [8, 4], back: [4, 2], hex: 0616, speed: 10}
  - {id: 1 Mech, kind: Unit, side: red, arm: mech, front: [5, 5], back: [3, 3], hex: 0605, speed: 10}
  - {id: 2 Mech, kind: Unit, side: red, arm: mech, front: [5, 5], back: [3, 3], hex: 0610, speed: 10}
  - {id: 3 Mech, kind: Unit, side: red, arm: mech, front: [5, 5], back: [3, 3], hex: 0616, speed: 10}
  - {id: 1 Guns, kind: Unit, side: red, arm: artillery, front: [4, 1], hex: 0705, speed: 5, range: 3}
  - {id: 2 Guns, kind: Unit, side: red, arm: artillery, front: [4, 1], hex: 0710, speed: 5, range: 3}
  - {id: 3 Guns, kind: Unit, side: red, arm: artillery, front: [4, 1], hex: 0716, speed: 5, range: 3}
  - {id: 5 Tank, kind: Unit, side: red, arm: armour, front: [8, 4], back: [4, 2], speed: 10, arrives: 2, entry: 0110}
  - {id: 4 Mech, kind: Unit, side: red, arm: mech, front: [5, 5], back: [3, 3], speed: 10, arrives: 3, entry: 0110}
  - {id: 1/14 Inf, kind: Unit, side: blue, arm: infantry, front: [2, 3], hex: 0902, speed: 5}
  - {id: 2/14 Inf, kind: Unit, side: blue, arm: infantry, front: [4, 5], back: [2, 3], hex: 0905, speed: 5}
  - {id: 3/14 Inf, kind: Unit, side: blue, arm: infantry, front: [2, 3], hex: 0907, speed: 5}
  - {id: 4/14 Inf, kind: Unit, side: blue, arm: infantry, front: [4, 5], back: [2, 3], hex: 0910, speed: 5}
  - {id: 5/14 Inf, kind: Unit, side: blue, arm: infantry, front: [2, 3], hex: 0912, speed: 5}
  - {id: 6/14 Inf, kind: Unit, side: blue, arm: infantry, front: [4, 5], back: [2, 3], hex: 0914, speed: 5}
  - {id: 7/14 Inf, kind: Unit, side: blue, arm: infantry, front: [2, 3], hex: 0916, speed: 5}
  - {id: 8/14 Inf, kind: Unit, side: blue, arm: infantry, front: [4, 5], back: [2, 3], hex: 0919, speed: 5}
  - {id: Garrison, kind: Unit, side: blue, arm: infantry, front: [4, 5], back: [2, 3], hex: 1310, speed: 5}
  - {id: Depot, kind: Unit, side: blue, arm: infantry, front: [2, 3], hex: 2013, speed: 5}
  - {id: Police, kind: Unit, side: blue, arm: infantry, front: [2, 3], hex: 1807, speed: 5}
  - {id: 1 Art, kind: Unit, side: blue, arm: artillery, front: [4, 1], hex: 1110, speed: 5, range: 3}
  - {id: 2 Art, kind: Unit, side: blue, arm: artillery, front: [4, 1], hex: 1116, speed: 5, range: 3}
  - {id: 1 Pz, kind: Unit, side: blue, arm: armour, front: [8, 4], back: [4, 2], hex: 1410, speed: 10}
  - {id: 2 Pz, kind: Unit, side: blue, arm: armour, front: [8, 4], back: [4, 2], speed: 10, arrives: 2, entry: 2510}
  - {id: 1 PzGr, kind: Unit, side: blue, arm: mech, front: [5, 5], back: [3, 3], speed: 10, arrives: 2, entry: 2510}
  - {id: 3 Pz, kind: Unit, side: blue, arm: armour, front: [8, 4], back: [4, 2], speed: 10, arrives: 3, entry: 2505}
  - {id: 2 PzGr, kind: Unit, side: blue, arm: mech, front: [5, 5], back: [3, 3], speed: 10, arrives: 4, entry: 2516}
