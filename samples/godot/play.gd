extends SceneTree
## Loads a save and says where the hero stands:  godot --headless -s play.gd -- saves/slot_0.json
## With --new after the file, it first writes a new game there.

const SaveSlot := preload("save_slot.gd")


func _init() -> void:
	var args := OS.get_cmdline_user_args()
	if "--new" in args:
		SaveSlot.write(args[0], _new_game())
	var data: Variant = SaveSlot.read(args[0])
	if data == null:
		print("The save is refused.")
	else:
		print("%s stands at %s with %d gold and %d silver." % [data.hero.name, data.hero.position, data.gold, data.silver])
	quit(int(data == null))


func _new_game() -> Dictionary:
	var skills: Array[StringName] = [&"parry", &"forage"]
	var picture := Image.create(64, 36, false, Image.FORMAT_RGB8)
	picture.fill(Color("1d2b53"))
	picture.fill_rect(Rect2i(0, 27, 64, 9), Color("35553a"))
	picture.fill_rect(Rect2i(43, 11, 2, 17), Color("8a6f4d"))
	picture.fill_rect(Rect2i(41, 7, 6, 6), Color("ffd166"))
	picture.fill_rect(Rect2i(20, 20, 4, 8), Color("3373cc"))
	return {
		"meta": {"slot_name": "The old bridge", "saved_at": 1767225600.0, "playtime": 5423.5, "thumbnail": picture.save_png_to_buffer()},
		"hero": {
			"name": "Mira", "level": 4, "health": 87.5, "position": Vector2(1042.5, -318.1),
			"cloak": Color(0.2, 0.45, 0.8), "skills": skills, "stats": {strength = 9, wits = 14},
		},
		"scene": "res://levels/bridge.tscn",
		"world_seed": 7046029254386353131,
		"inventory": [{"id": &"potion", "count": 3}, {"id": &"lantern", "count": 1, "oil": 0.35}],
		"doors": {"cellar": true, "boss": false},
		"chests": {Vector2i(4, -2): true, Vector2i(-11, 30): false},
		"gold": 1250,
		"silver": 40,
	}
