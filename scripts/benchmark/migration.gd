extends SceneTree
## The reference game loads, upgrades and saves every file of one folder into another.

const Slot := preload("../../test/reference/games/godot/game/slot.gd")


func _init() -> void:
	var args := OS.get_cmdline_user_args()
	DirAccess.make_dir_recursive_absolute(args[1])
	for name in DirAccess.get_files_at(args[0]):
		var data: Dictionary = Slot.read(args[0].path_join(name)).value
		data["bank"] = data["gold"]
		data.erase("gold")
		data.get_or_add("copper", 0)
		Slot.save(args[1].path_join(name), data)
	quit()
