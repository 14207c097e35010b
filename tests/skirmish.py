"""A small game in which units move, fire and may be fired at, for tests of previews and of orders on the map."""

SKIRMISH = """
scenario intro: "map.yaml"
sides red, blue
terrain Ground:
    | name  | on  | mp: Int |
    | clear | hex | 1       |
    | woods | hex | 3       |
unit Squad:
    hits: Int = 0
secret unit Mine
secret marker veteran on Squad
marker spent on Squad: Int = 0 until act
marker done on Squad
state cp: Int per Side = 2
state objectives: list of Hex = [hex("0501")]
menu Order(squad: Squad)
action Order.enter(to: Hex from neighbors(squad.hex)) "Enter":
    require squad.spent + to.terrain.mp <= 4 else "too few MP"
    require all(each.side == squad.side for each in units_in(to, Squad)) else "held"
    squad.spent += to.terrain.mp
    squad.hex = to
    if units_in(to, Mine) != []: squad.hits += 1
    if to == hex("0301") and ask blue "Fire at {squad} in {to}?" and roll d6 == 6: squad.hits += 1
action Order.fire(target: Squad from [each for each in every(Squad) if each.side != squad.side]) "Fire":
    require distance(squad.hex, target.hex) <= 4 else "out of range"
    if roll d6 >= 3 and not saves(target): target.hits += 1
action Order.desert() "Desert": remove squad
flowchart saves(target: Squad) -> Bool "Saving roll":
    return roll d6 >= (4 if GRIT else 5)
flowchart act(squad: Squad):
    cp[red] -= 1
    squad.done = true
    while not squad.removed:
        let order = may choose red "Orders for {squad} in {squad.hex}?" from Order(squad)
        if order == none: return
        do order
sequence game():
    phase orders:
        while cp[red] > 0:
            let squad = may choose red "Who acts?" from [it for it in every(Squad) if it.side == red and not it.done]
            if squad == none: break
            act(squad)
    phase again:
        for squad in every(Squad): squad.done = false
        cp[red] = 2
        goto orders
words Squad.spent: costs "{change} MP, leaving {4 - value}" if value > old
words cp: costs "{change} CP" if value < old
words Squad.hits: changes "{it} is hit"
words Order.fire: attack
words Order.desert: drastic
"""
MAP = """
map: {columns: 6, rows: ROWS, terrain: {woods: [WOODS]}}
names: {able: Able Coy.}
units:
  - {id: able, kind: Squad, side: red, hex: "0101"}
  - {id: baker, kind: Squad, side: red, hex: "0201"}
  - {id: foe, kind: Squad, side: blue, hex: "0601"}
"""
# In place of the call of `act`: all the units are chosen before any acts.
CHOSEN_FIRST = """            squad.done = true
        for squad in [it for it in every(Squad) if it.done]: act(squad)
"""

FILES = {
    "together.rules": 'rulebook together "Together"'
    + SKIRMISH.replace("GRIT", "false").replace("            act(squad)\n", CHOSEN_FIRST),
    "skirmish.rules": 'rulebook skirmish "Skirmish"' + SKIRMISH.replace("GRIT", "target.veteran"),
    "map.yaml": MAP.replace("ROWS", "2").replace("WOODS", '"0202", "0302"'),
}
