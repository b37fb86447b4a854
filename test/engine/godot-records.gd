# Writes saves of store_var records among raw fields, and saves signed with hash(); or reads them back as their games would.
extends SceneTree

# v is a record, i four bytes and b one.
const LAYOUTS := ["vvi", "ivv", "ivvv", "vvb", "ivvb", "bvv", "ivvi", "viv"]


func _values() -> Array:
	var transform := Transform3D(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 9), Vector3(-1, -2, -0.0))
	var packed := [
		PackedInt32Array([1, -2, 3]), PackedInt64Array([1 << 40, -2]), PackedFloat32Array([0.1, -0.0]),
		PackedFloat64Array([0.1, 2]), PackedStringArray(["a", "é😀"]), PackedVector2Array([Vector2(1, 2.5), Vector2.ZERO]),
		PackedVector3Array([Vector3(1, 2, 3)]), PackedVector4Array([Vector4(1, 2, 3, 4)]), PackedColorArray([Color.CORAL]),
	]
	return packed + packed.map(func(each): return each.slice(0, 0)) + [
		Vector2(1.1, -2), Vector2i(1, -2), Vector3(1, 2, INF), Vector3i(1, 2, -3), Vector4(1, 2, 3, NAN), Vector4i(1, 2, 3, 4),
		Color.CORAL, Rect2(1, 2, 3, 4), Rect2i(1, 2, 3, 4), Transform2D(Vector2(1, 2), Vector2(3, 4), Vector2(5, 6)),
		Plane(1, 2, 3, 4), Quaternion(1, 2, 3, 4), AABB(Vector3(1, 2, 3), Vector3(4, 5, 6)), transform.basis, transform,
		Projection(transform), &"name", {Vector2i(1, 2): [Vector2.ONE]},
	]


func _write(folder: String) -> void:
	for layout: String in LAYOUTS:
		for second: String in ["Bob", "Bartholomew"]:
			var file := FileAccess.open("%s/%s-%s.records" % [folder, layout, second], FileAccess.WRITE)
			for index in layout.length():
				match layout[index]:
					"v": file.store_var({"name": "Ada" if index == layout.find("v") else second, "hp": 10})
					"i": file.store_32(3)
					"b": file.store_8(3)
	for value in _values():
		var data := {"gold": 1, "held": value}
		var file := FileAccess.open("%s/%s-%d.hashed" % [folder, type_string(typeof(value)), data.hash()], FileAccess.WRITE)
		file.store_var(data)
		file.store_var(data.hash())


func _load(path: String) -> Variant:
	var file := FileAccess.open(path, FileAccess.READ)
	if path.ends_with(".hashed"):
		var data = file.get_var()
		return data.gold if data.hash() == file.get_var() else null
	var fields := []
	for kind in path.get_file().get_slice("-", 0):
		match kind:
			"v": fields.append(file.get_var())
			"i": fields.append(file.get_32())
			"b": fields.append(file.get_8())
	return fields


func _init() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments[0] == "write":
		_write(arguments[1])
	else:
		for name in DirAccess.get_files_at(arguments[1]):
			print(JSON.stringify({"file": name, "loaded": _load(arguments[1].path_join(name))}))
	quit()
