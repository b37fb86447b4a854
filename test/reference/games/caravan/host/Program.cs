using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Caravan.Saves;
using Caravan.World;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using UnityEngine;
using Trader = Caravan.Saves.Trader;

static class Program
{
    const string Key = "7c1e52a4-93d0-4b6f-8a27-e5f04c9b31d8";

    static int Main(string[] args)
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        if (args.Length == 2 && args[0] == "write") File.WriteAllText(args[1], SaveSystem.Write(Sample(), Key));
        else if (args.Length > 1 && args[0] == "load") foreach (var file in args.Skip(1)) Console.WriteLine(Load(file).ToString(Formatting.None));
        else
        {
            Console.Error.WriteLine("referee BUILD load FILE... | referee BUILD write FILE");
            return 2;
        }
        return 0;
    }

    static JObject Load(string file)
    {
        try
        {
            var campaign = SaveSystem.Read(File.ReadAllText(file));
            var stored = campaign.Signature;
            var hashed = SaveSystem.Unsigned(campaign);
            return new JObject { ["verdict"] = stored == SaveSystem.Sign(hashed, Key) ? "ok" : "refused", ["hashed"] = hashed };
        }
        catch (Exception error)
        {
            return new JObject { ["verdict"] = "unreadable", ["reason"] = error.Message };
        }
    }

    static Campaign Sample()
    {
        var campaign = new Campaign
        {
            Schema = 2,
            Id = new Guid("3f2504e0-4f89-41d3-9a0c-0305e82c3301"),
            Title = "Salt & 絹",
            SavedAt = new DateTime(2026, 6, 4, 14, 30, 0, 120, DateTimeKind.Utc),
            StartedAt = new DateTimeOffset(2026, 5, 1, 9, 0, 0, TimeSpan.FromHours(5.5)),
            Leader = { Name = "Imra", Xp = 1320, Health = 64, Age = 41, Traits = Traits.Brave | Traits.NightOwl, Position = new Vector3 { x = 3725.4167f, z = -2 } },
            Crew = { new Trader("Odo") { Health = 1, Traits = Traits.Rogue }, new Trader("Pell") { Xp = 90 } },
            Wagon = { Items = { new Spice { Name = "Saffron", Count = 12, Grams = 0.1 + 0.2 }, new Relic { Price = new Range<decimal> { Low = 4.50m, High = 120 }, Twin = new Relic() } } },
            Favourite = new Spice { Name = "Mace" },
            Atlas =
            {
                Seen = { new Vector2Int { x = 1, y = 2 }, new Vector2Int { y = 3 } },
                Wells = { 40, 3 },
                Heights = new[,] { { 1, 2 }, { 3, 4 } },
                Towns = { "Dune End" },
                Landmarks = { [9007199254740993] = new Vector3 { y = 1e7f } },
                Camp = new Cell(4, -2),
            },
            Debts = { ["smith"] = 10.10m, ["ferry"] = 3 },
            Records = { [Difficulty.Cruel] = new Record("Imra", 1L << 40) { Splits = { 58.42f } }, [Difficulty.Gentle] = new Record(null, 0) },
            Beaten = new List<Difficulty> { Difficulty.Gentle, Difficulty.Cruel },
            Story = { ["met"] = true, ["bribe"] = 2.5, ["oath"] = "kept" },
            Mods = JObject.Parse("{\"Camels\":{\"Speed\":1.25,\"Names\":[\"Bo\",null]}}"),
            Portrait = new byte[] { 1, 2, 3, 250 },
            Weather = { Winds = { 9, 4 }, Days = 3 },
        };
        campaign.Wagon.Items.Add(campaign.Favourite);
        campaign.Tick(123456789012);
        campaign.Leader.Award("Guide");
        campaign.Atlas.Trail.Push("Oasis");
        campaign.Route.Enqueue(("Dune End", 3));
        return campaign;
    }
}
