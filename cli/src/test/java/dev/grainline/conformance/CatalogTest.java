package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogTest extends Conformance {
  private static final String[] EVENTS = {
    "1,2024-01-01 10:00:00,5,ios", "2,2024-01-01 11:00:00,6,web", "1,2024-01-02 09:00:00,70,web"
  };

  @Test
  void showsWhereAModelStands() {
    TestProject p = project().events(EVENTS);
    p.model(
        "small",
        """
        materialization: incremental
        from: source.events
        description: </script><!-- &
        columns: {amount: {tests: [{range: {max: 10}}]}}
        """);
    p.fails(1, "run");
    p.call("docs");
    assertThat(p.read(".grainline/site/index.html")).doesNotContain("</script><!--");
    JsonObject small = node(p, "ref.small");
    assertThat(small.get("description").getAsString()).isEqualTo("</script><!-- &");
    assertThat(small.get("state").getAsString()).isEqualTo("failed");
    assertThat(small.get("partitions"))
        .isEqualTo(
            JsonParser.parseString(
                """
                [{"state": "failed", "start": "2024-01-02T00:00", "end": "2024-01-03T00:00", "count": 1},
                 {"state": "done", "start": "2024-01-01T00:00", "end": "2024-01-02T00:00", "count": 1}]"""));
    assertThat(small.get("rows_over_time")).hasToString("[[\"2024-01-01\",2]]");
    assertThat(small.get("tests").toString()).contains("\"status\":\"failed\"");
    assertThat(node(p, "source.events").get("rows_over_time"))
        .hasToString("[[\"2024-01-01\",2],[\"2024-01-02\",1]]");
  }

  @Test
  void tracesTheColumnsOfEachKind() {
    TestProject p = project().events(EVENTS).csv("users.csv", "id,country", "1,NL", "2,FR");
    p.source("users", "path: data/users.csv\ncolumns: {id: int, country: varchar}");
    p.model("people", "materialization: table\nfrom: source.users\ngrain: [id]");
    p.model(
        "shaped",
        """
        from: source.events
        join: {ref.people: {using: {user_id: id}, columns: {land: country}}}
        select: {user_id: user_id, land: land, cents: "amount * 100 + length('device')"}
        columns: {both_ways: {expr: cents + user_id}}
        """);
    p.model(
        "totals",
        """
        materialization: cumulative
        from: source.events
        grain: [user_id]
        columns:
          mean: {agg: avg, of: amount, where: "device = 'ios'"}
          seen: {agg: dates}
        """);
    p.model(
        "moves",
        "materialization: changes\nfrom: source.events\nfeed: changes\ngrain: [user_id]\ntrack: [device]");
    p.model(
        "packed",
        """
        materialization: nested
        from: ref.people
        grain: [country]
        nest: {as: members, columns: [id]}
        """);
    p.model(
        "unpacked", "materialization: exploded\nfrom: ref.packed\ngrain: [id]\nexplode: members");
    p.model(
        "everyone",
        """
        materialization: union
        grain: [branch, id]
        branches:
          a: {from: ref.people, select: {id: id}, properties: [country]}
          b: {from: source.users, select: {id: id + 1}}
        """);
    p.write(
        "models/by_hand.sql",
        """
        WITH spent (who, total) AS (SELECT user_id, sum(amount) FROM {{source.events}} e GROUP BY 1)
        SELECT p.*, CAST(s.total AS double precision) * 2 doubled -- , amount
        FROM spent AS s LEFT JOIN {{ref.people}} p ON p.id = s.who
        UNION ALL SELECT user_id, device, 0 FROM {{source.events}} AS e
        """);
    p.call("run");
    p.call("docs");

    assertThat(lineage(p, "shaped"))
        .containsExactlyInAnyOrder(
            "user_id: events.user_id",
            "land: people.country",
            "cents: events.amount",
            "seen_at: events.seen_at",
            "both_ways: events.amount events.user_id");
    assertThat(lineage(p, "totals"))
        .containsExactlyInAnyOrder(
            "user_id: events.user_id",
            "mean: events.amount events.device",
            "mean__state: events.amount events.device",
            "seen: events.seen_at",
            "ds: events.seen_at");
    assertThat(lineage(p, "moves"))
        .containsExactlyInAnyOrder(
            "user_id: events.user_id",
            "changed_at: events.seen_at",
            "change_type:",
            "amount: events.amount",
            "device: events.device",
            "device_before: events.device",
            "ds: events.seen_at");
    assertThat(lineage(p, "packed"))
        .containsExactlyInAnyOrder("country: people.country", "members: people.id");
    assertThat(lineage(p, "unpacked"))
        .containsExactlyInAnyOrder("country: packed.country", "id: packed.members");
    assertThat(lineage(p, "everyone"))
        .containsExactlyInAnyOrder(
            "branch:", "id: people.id users.id", "properties: people.country");
    assertThat(lineage(p, "by_hand"))
        .containsExactly(
            "id: people.id events.user_id",
            "country: people.country events.device",
            "doubled: events.amount");
    assertThat(node(p, "ref.totals").get("columns").toString()).contains("\"additivity\"");
  }

  @Test
  void showsWhatTheFilesDeclareBeforeAnyRun() {
    TestProject p = project().events(EVENTS);
    p.model("seen", "from: source.events\nselect: {kind: device, twice: 2 * amount}");
    p.call("docs").says("has nothing built yet");
    assertThat(lineage(p, "seen"))
        .containsExactly("kind: events.device", "twice: events.amount", "seen_at: events.seen_at");
  }

  /** Each column with its origins; a question mark says that they are a best effort. */
  private static List<String> lineage(TestProject p, String model) {
    List<String> lines = new ArrayList<>();
    for (JsonElement each : node(p, "ref." + model).getAsJsonArray("columns")) {
      JsonObject column = each.getAsJsonObject();
      StringBuilder line = new StringBuilder(column.get("name").getAsString());
      line.append(column.has("guessed") ? "?" : ":");
      for (JsonElement origin : column.getAsJsonArray("from")) {
        line.append(origin.getAsJsonArray().get(0).getAsString().replaceFirst("^\\w+\\.", " "));
        line.append('.').append(origin.getAsJsonArray().get(1).getAsString());
      }
      lines.add(line.toString());
    }
    return lines;
  }

  static JsonObject node(TestProject p, String id) {
    String page = p.read(".grainline/site/index.html");
    int start = page.indexOf('{', page.indexOf("id=\"data\""));
    String data = page.substring(start, page.indexOf("</script>", start));
    return JsonParser.parseString(data).getAsJsonObject().getAsJsonArray("nodes").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .filter(node -> node.get("id").getAsString().equals(id))
        .findFirst()
        .orElseThrow();
  }
}
