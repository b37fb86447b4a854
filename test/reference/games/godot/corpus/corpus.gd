extends RefCounted
## The files of saves/godot that the engine writes unaided.

const Edited := preload("edited.gd")
const Godot3 := preload("../godot3/bridge.gd")
const Migrations := preload("../game/migrations.gd")
const Numbers := preload("numbers.gd")
const Recovery := preload("recovery.gd")
const Rpg := preload("rpg.gd")
const Shelf := preload("shelf.gd")
const Slot := preload("../game/slot.gd")
const Values := preload("values.gd")

const MODES := {"fastlz": 0, "deflate": 1, "zstd": 2, "gzip": 3}


static func write(dir: String) -> int:
	var shelf := Shelf.new(dir)
	for section: Callable in [_slots, _types, _json, _binary, _config, _encrypted, _compressed, _godot3]:
		section.call(shelf)
	Edited.write(shelf)
	shelf.put("numbers.jsonl", Numbers.table())
	return shelf.close({"recovery": Recovery.write(shelf)})


static func _slots(shelf: Shelf) -> void:
	for version in range(1, 5):
		var note := "The slot at version %d, with playtime and a PNG thumbnail." % version
		shelf.write("rpg/slot_v%d.json" % version, "envelope", Rpg.slot(version), note, {"version": version})
	for version in range(1, 3):
		var old := Slot.read(shelf.path("rpg/slot_v%d.json" % version))
		var note := "What the game's own migration makes of slot_v%d.json." % version
		shelf.write("rpg/slot_v%d_migrated.json" % version, "envelope", Migrations.upgrade(old.value, version), note)
	for visit: int in [2, 1, 0]:
		Slot.save(shelf.path("rpg/save.json"), Rpg.slot(3, visit))
	for file in Slot.generations("rpg/save.json"):
		shelf.record(file, "envelope", "engine", "One of three saves in a row; .2 is the oldest.")


static func _types(shelf: Shelf) -> void:
	var groups := Values.groups()
	for stem: String in groups:
		shelf.write("native/%s.json" % stem, "envelope", groups[stem][0], groups[stem][1])
		shelf.write("binary/%s.dat" % stem, "store_var", groups[stem][0], groups[stem][1])
		shelf.write("text/%s.txt" % stem, "text", groups[stem][0], groups[stem][1])
	var note := "Full objects: an engine class, a scripted Resource, and arrays typed by each."
	shelf.write("native/objects.json", "envelope", Values.objects(), note, {"objects": true})
	shelf.write("binary/objects.dat", "store_var", Values.objects(), note, {"objects": true})
	shelf.write("text/objects.txt", "text", Values.objects(), note)
	shelf.write("native/objects_dropped.json", "envelope", Values.objects(), "Without full_objects, objects and arrays typed by a class are written as null.")
	shelf.write("native/vertical_tab.json", "envelope", {"name": "a" + char(11) + "b"}, "The engine writes U+000B as \\v and then cannot parse it; the checksum matches.")
	shelf.write("native/deep_200.json", "envelope", Values.nested(200), "200 nested dictionaries.")
	shelf.write("native/deep_513.json", "envelope", Values.nested(513), "513 nested dictionaries: past the JSON depth limit, with a matching checksum.")
	shelf.write("native/bare.json", "native", Rpg.slot(3), "from_native with no envelope.")
	shelf.write("native/bare_indented.json", "native", Values.maths(), "from_native, tab-indented, keys unsorted, full precision.", {"indent": "\t", "sort_keys": false, "full_precision": true})
	shelf.write("text/slot.txt", "text", Rpg.slot(3), "var_to_str sorts dictionary keys.")
	shelf.write("text/deep_110.txt", "text", Values.nested(110), "var_to_str empties containers nested past 101 levels.")


static func _json(shelf: Shelf) -> void:
	shelf.write("json/slot.json", "json", Rpg.slot(3), "Plain JSON.stringify: types become strings, the thumbnail too.")
	shelf.write("json/pocket.json", "json", Rpg.pocket(), "Vector2 as \"(3.0, 4.0)\"; ints come back as floats.")
	shelf.write("json/resaved.json", "json", JSON.parse_string(shelf.text("json/pocket.json")), "pocket.json loaded and saved again: 1250 is now 1250.0.")
	shelf.write("json/indented.json", "json", Values.containers(), "Tab indent; an empty dictionary takes three lines.", {"indent": "\t"})
	shelf.write("json/unsorted.json", "json", Rpg.pocket(), "Two-space indent, keys in insertion order.", {"indent": "  ", "sort_keys": false})
	shelf.write("json/floats_full_precision.json", "json", Values.floats(), "full_precision: shortest digits and exponents.", {"full_precision": true})
	var groups := Values.groups()
	for stem: String in ["maths", "integers", "floats", "non_finite", "control_characters", "keys", "packed"]:
		shelf.write("json/%s.json" % stem, "json", groups[stem][0], groups[stem][1])
	shelf.write("json/savegame.save", "json_lines", Rpg.nodes(), "One JSON document per line, one line per node.")


static func _binary(shelf: Shelf) -> void:
	shelf.write("binary/slot.dat", "store_var", Rpg.slot(3), "One store_var record; the same digest as slot.bin.")
	shelf.write("binary/slot.bin", "bytes", Rpg.slot(3), "var_to_bytes: no length prefix.")
	shelf.write("binary/pocket.dat", "store_var", Rpg.pocket(), "A small record; the same digest as edited/intact.json.")
	shelf.write("binary/several.dat", "store_vars", [3, "Мира", null, Vector2(3, 4), 0.1, Rpg.pocket()], "Six records in a row, one of them null.")
	shelf.write("binary/deep_200.dat", "store_var", Values.nested(200), "200 nested dictionaries.")
	var live := Values.objects()
	live["signal"] = live["event"].changed
	live["callable"] = live["event"].as_text
	shelf.write("binary/object_ids.dat", "store_var", live, "Without full_objects, objects are instance ids; a live Signal and Callable.")


static func _config(shelf: Shelf) -> void:
	shelf.write("config/settings.cfg", "config", Rpg.settings(), "Settings with InputEvent objects as key bindings.")
	shelf.write("config/slot.cfg", "config", {"save": Rpg.slot(3)}, "A slot as a ConfigFile; the null entry is dropped.")
	shelf.write("config/strings.cfg", "config", {"strings": Values.strings(), "control": Values.control_characters()}, "Multi-line and non-ASCII strings.")
	shelf.write("config/odd_names.cfg", "config", {
		"": {"before_any_section": 1},
		"with space": {"a key": 1, "a=b": 2, "semi;colon": 3, "quo\"te": 4, "[bracket]": 5, "path/to.key": 6, "#hash": 7, "10": 8, "9": 9},
		"Настройки": {"език": "bg", "音量": 0.5},
		"a]b[c": {"x": 1}, "dotted.name/slash": {"x": 2}, " padded ": {"x": 3}, "__proto__": {"constructor": 4},
	}, "Section and key names that need quoting or escaping.")


static func _encrypted(shelf: Shelf) -> void:
	var password := {"password": Rpg.PASSWORD}
	shelf.write("encrypted/slot_envelope.sav", "encrypted+envelope", Rpg.slot(3), "The envelope under open_encrypted_with_pass.", password)
	shelf.write("encrypted/slot_store_var.sav", "encrypted+store_var", Rpg.slot(3), "store_var under a password.", password)
	shelf.write("encrypted/pocket_json.sav", "encrypted+json", Rpg.pocket(), "A non-ASCII password.", {"password": "парола 🗝"})
	shelf.write("encrypted/empty_password.sav", "encrypted+text", Rpg.pocket(), "The empty password is a valid one.", {"password": ""})
	shelf.write("encrypted/raw_key.sav", "encrypted+store_var", Rpg.pocket(), "open_encrypted with a 32-byte key and a fixed IV.", {"key": Rpg.KEY})
	shelf.write("encrypted/exact_block.sav", "encrypted+json", "fourteen chars", "16 bytes of content, so no padding.", {"key": Rpg.KEY})
	shelf.write("encrypted/no_content.sav", "encrypted+store_vars", [], "No content: the header alone.", {"key": Rpg.KEY})
	shelf.write("encrypted/settings.cfg", "encrypted+config", Rpg.settings(), "ConfigFile.save_encrypted_pass.", password)
	shelf.write("encrypted/settings_key.cfg", "encrypted+config", Rpg.settings(), "ConfigFile.save_encrypted.", {"key": Rpg.KEY})


static func _compressed(shelf: Shelf) -> void:
	var data := Rpg.slot(3)
	data["trail"] = range(600).map(func(step: int) -> Vector2i: return Vector2i(step % 37, (step * step) % 101))
	data["fog"] = "0".repeat(3000)
	for name: String in MODES:
		var mode := {"mode": MODES[name]}
		shelf.write("compressed/%s.sav" % name, "compressed+store_var", data, "Several %s blocks." % name, mode)
		shelf.write("compressed/%s_exact_blocks.sav" % name, "compressed+json", "x".repeat(8190), "Exactly 8192 bytes, so a third, empty block.", mode)
		shelf.write("compressed/%s_tiny.sav" % name, "compressed+json", "a", "Three bytes; FastLZ pads a block to 16.", mode)
	shelf.write("compressed/envelope_zstd.sav", "compressed+envelope", Rpg.slot(3), "The envelope under open_compressed.", {"mode": 2})


static func _godot3(shelf: Shelf) -> void:
	for sample: Dictionary in Godot3.write(shelf.path("godot3/")):
		shelf.record("godot3/" + sample["name"], Godot3.PREFIX + sample["format"], "engine", sample["note"], sample["options"])
