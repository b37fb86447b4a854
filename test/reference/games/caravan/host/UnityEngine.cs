// Stand-ins for the engine, which a game's source does not include. The structs are written as Unity's converters write them.
namespace UnityEngine
{
    public struct Vector3 { public float x, y, z; }

    public struct Vector2Int
    {
        public int x { get; set; }
        public int y { get; set; }
    }

    public struct Color
    {
        public float r, g, b, a;
        public static Color white => new Color { r = 1, g = 1, b = 1, a = 1 };
    }

    public static class Mathf
    {
        public static int Clamp(int value, int min, int max) => value < min ? min : value > max ? max : value;
    }
}
