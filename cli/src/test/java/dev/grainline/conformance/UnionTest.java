package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Trail.Event;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Many inputs in one schema. */
class UnionTest extends Conformance {
  private static final String VERTICES =
      """
      materialization: union
      grain: [type, id]
      branch_column: type
      branches:
        player: {from: source.players, select: {id: id, name: upper(name)}, properties: [name, born]}
        team:
          from: source.teams
          properties: [city]
          tests: [{expression: length(id) = 3}, {row_count: {max: 2}}]
      """;

  @Property(tries = 5)
  void equalsListingEachBranchsRows(@ForAll long seed) {
    Trail trail = Trail.of(seed);
    Function<List<Event>, List<Event>> unique =
        all ->
            List.copyOf(
                all.stream()
                    .collect(
                        Collectors.toMap(
                            event -> event.id() + " " + event.at(), event -> event, (a, b) -> a))
                    .values());
    List<Event> left = unique.apply(trail.events(30, 4));
    List<Event> right = unique.apply(trail.events(30, 4));
    boolean isHourly = trail.random().nextBoolean();
    TestProject p = trail.prepare(project(), "left", "right");
    trail.write(p, "left/all.csv", left);
    p.model(
        "both",
        """
        materialization: union
        grain: [branch, id, happened]
        time: happened
        partition: %s
        branches:
          left: {from: source.left, where: amount > 1, select: {id: id, happened: '"at"', worth: amount}, properties: [tag]}
          right: {from: source.right, select: {happened: '"at"', id: id, tag: tag, worth: amount * 0.5}, properties: [amount, tag]}
        """
            .formatted(isHourly ? "hour" : "day"));
    trail.build(p, "right", right);

    List<List<Object>> expected = new ArrayList<>();
    for (Event event : left) {
      if (event.amount() != null && event.amount() > 1) {
        expected.add(
            row(
                "left",
                event.id(),
                trail.text(event),
                event.amount(),
                null,
                Collections.singletonMap("tag", event.tag()),
                trail.ds(event, isHourly)));
      }
    }
    for (Event event : right) {
      Map<String, String> properties = new HashMap<>(Collections.singletonMap("tag", event.tag()));
      properties.put("amount", Objects.toString(event.amount(), null));
      expected.add(
          row(
              "right",
              event.id(),
              trail.text(event),
              event.amount() == null ? null : event.amount() * 0.5,
              event.tag(),
              properties,
              trail.ds(event, isHourly)));
    }
    String columns = "branch, id, happened, worth, tag, properties, ds";
    assertThat(p.table("both", columns)).isEqualTo(Rows.sorted(expected));
  }

  @Test
  void readsPropertiesBeforeSelectAndTestsEachBranchAlone() {
    TestProject p = graph();
    p.call("run");
    assertThat(p.table("vertices", "*"))
        .containsExactly(
            row("player", "1", "ADA", Map.of("name", "Ada", "born", "1990-05-01")),
            row("player", "2", "BO", Map.of("name", "Bo", "born", "1991-06-02")),
            row("team", "CHI", null, Map.of("city", "Chicago")));
    p.csv("teams.csv", "id,city", "CHI,Chicago", "LA,Los Angeles");
    p.fails(1, "run").says("team.expression").neverSays("row_count");
    assertThat(p.table("vertices", "id")).hasSize(3);
  }

  @Test
  void anEdgeMustPointAtAVertexOfItsType() {
    TestProject p = graph();
    String edges =
        """
        materialization: union
        grain: [branch, subject]
        branches:
          plays_for: {from: source.players, select: {subject: id, object_type: "'team'", object: team}}
        tests:
          - relationships: {columns: [object_type, object], to: ref.vertices, fields: [type, id]}
        """;
    p.model("edges", edges).call("run");
    p.model("edges", edges.replace("'team'", "'player'"))
        .fails(1, "run")
        .says("is not in ref.vertices");
    assertThat(p.table("edges", "subject, object_type, object"))
        .containsExactly(row(1, "team", "CHI"), row(2, "team", "CHI"));
  }

  @Test
  void repeatsAnUntimedBranchInEachPartition() {
    TestProject p = graph().events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-02 10:00:00,6,ios");
    p.model(
        "mixed",
        """
        materialization: union
        grain: [branch, id]
        columns: {id: varchar}
        branches:
          seen: {from: source.events, select: {id: user_id, amount: amount}}
          team: {from: source.teams, select: {id: id, amount: "NULL"}}
        """);
    p.call("run");
    assertThat(p.table("mixed", "ds, id, amount"))
        .containsExactly(
            row(jan(1), "1", 5),
            row(jan(1), "CHI", null),
            row(jan(2), "2", 6),
            row(jan(2), "CHI", null));
  }

  @Test
  void saysWhatDoesNotFit() {
    TestProject p = graph();
    p.model("vertices", VERTICES.replace("[city]", "[cty]"));
    p.model(
        "clash",
        "materialization: union\ngrain: [id]\nbranch_column: city\nbranches: {a: {from: source.teams}}");
    p.model(
        "types",
        "materialization: union\ngrain: [id]\nbranches: {a: {from: source.players}, b: {from: source.players, select: {id: born}}}");
    p.fails(1, "run")
        .says(
            "no column \"cty\"",
            "which the union fills itself",
            "\"id\" is of type date in the branch b");
  }

  private TestProject graph() {
    return project()
        .csv("players.csv", "id,name,born,team", "1,Ada,1990-05-01,CHI", "2,Bo,1991-06-02,CHI")
        .csv("teams.csv", "id,city", "CHI,Chicago")
        .source("players", "path: data/players.csv\ncolumns: {id: int, born: date}")
        .source("teams", "path: data/teams.csv")
        .model("vertices", VERTICES);
  }
}
