extends RefCounted
## A save kept as a scripted resource, with resources inside it.

const Item := preload("../game/item.gd")


static func make() -> Resource:
	var rope := Item.make("Rope", 2.0)
	var bag := Array([rope, Item.make("Фенер", 1.5)], TYPE_OBJECT, &"Resource", Item.type())
	var fog := PackedByteArray(range(100))
	var save := Item.make("Chest", 12.5)
	save.set_meta("gold", 1250)
	save.set_meta("bag", bag)
	save.set_meta("held", rope)
	save.set_meta("fog", fog)
	save.set_meta("stats", {&"hp": 10, "at": Vector2(1.5, -2), "note": "one\ntwo"})
	return save
