package dev.grainline.project;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.graph.Graph;
import dev.grainline.ingest.Constants;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.model.UnitTestKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Value;
import dev.grainline.time.Interval;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One entry of a model's {@code unit_tests}.
 *
 * @param given the rows that stand for sources and models
 */
public record UnitTest(
    String name,
    Location at,
    Map<Ref, List<List<Named<Value>>>> given,
    Optional<Interval> date,
    List<List<Named<Value>>> expected) {

  /** The tests of a model of a project that has loaded. */
  public static List<UnitTest> of(ModelNode model) {
    return model.declared().get(UnitTestKeys.UNIT_TESTS).stream().map(UnitTest::read).toList();
  }

  /**
   * The models that are computed, parents first: what lies between the given rows and the model.
   */
  public Set<Ref> computed(Ref model, Graph graph) {
    Set<Ref> found = new HashSet<>();
    Deque<Ref> open = new ArrayDeque<>(List.of(model));
    while (!open.isEmpty()) {
      Ref ref = open.pop();
      if (!ref.isSource() && !given.containsKey(ref) && found.add(ref)) {
        open.addAll(graph.parents(ref));
      }
    }
    return graph.order().stream()
        .filter(found::contains)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Reports the mistakes that show with no engine. */
  static void check(ModelNode model, Project project, Diagnostics diagnostics) {
    Set<String> names = new HashSet<>();
    for (Settings settings : model.declared().get(UnitTestKeys.UNIT_TESTS)) {
      UnitTest test = read(settings);
      if (!names.add(test.name)) {
        diagnostics.error(
            test.at, "there are two unit tests named \"" + test.name + "\"", "rename one");
      }
      Set<Ref> computed = test.computed(model.ref(), project.graph());
      List<String> read =
          computed.stream()
              .flatMap(ref -> project.graph().parents(ref).stream())
              .map(Ref::toString)
              .distinct()
              .toList();
      for (Named<List<List<Named<Value>>>> input : settings.get(UnitTestKeys.GIVEN)) {
        if (read.contains(input.name())) {
          Node node = project.node(Ref.parse(input.name()).orElseThrow());
          checkRows(node, input.value(), diagnostics);
          checkTimes(node, input, diagnostics);
        } else {
          diagnostics.error(
              input.at(),
              "this test of " + model.name() + " would not read " + input.name(),
              Suggestions.fix(input.name(), read));
        }
      }
      checkRows(model, test.expected, diagnostics);
      test.checkDate(model, computed.stream().map(project::node), settings, diagnostics);
    }
  }

  private static UnitTest read(Settings settings) {
    Map<Ref, List<List<Named<Value>>>> given = new LinkedHashMap<>();
    settings
        .get(UnitTestKeys.GIVEN)
        .forEach(input -> Ref.parse(input.name()).ifPresent(ref -> given.put(ref, input.value())));
    Text name = settings.get(UnitTestKeys.NAME);
    return new UnitTest(
        name.value(),
        name.at(),
        given,
        settings.find(UnitTestKeys.DATE),
        settings.get(UnitTestKeys.EXPECT));
  }

  private void checkDate(
      ModelNode model, Stream<Node> computed, Settings settings, Diagnostics diagnostics) {
    if (date.isEmpty()) {
      computed
          .filter(node -> node.calendar().isPresent())
          .reduce((first, second) -> second)
          .ifPresent(
              node ->
                  diagnostics.error(
                      at,
                      "the test needs a date, since " + node.name() + " has partitions",
                      "add date: the day to build through"));
    } else if (model.calendar().isPresent()
        && !model.timing().span().contains(date.get().end().minusSeconds(1))) {
      diagnostics.error(
          settings.at(UnitTestKeys.DATE),
          model.name() + " has no partition at this date",
          "choose one between its start and its end");
    }
  }

  private static void checkRows(Node node, List<List<Named<Value>>> rows, Diagnostics diagnostics) {
    List<Column> typed = node.declared().typedColumns();
    for (Named<Value> cell : rows.stream().flatMap(List::stream).toList()) {
      Column.find(typed, cell.name())
          .ifPresent(
              column ->
                  Constants.read(
                      cell.value(),
                      column.type(),
                      node.timing().zone(),
                      reason ->
                          diagnostics.error(
                              cell.at(),
                              "the value of " + cell.name() + " " + reason,
                              node.name() + " declares it " + column.type())));
    }
  }

  /** A row with no time would be in no partition, and so silently unread. */
  private static void checkTimes(
      Node node, Named<List<List<Named<Value>>>> input, Diagnostics diagnostics) {
    if (!node.ref().isSource() || !node.timing().isTimed()) {
      return;
    }
    String time = node.timing().timeColumn();
    for (List<Named<Value>> row : input.value()) {
      if (row.stream()
          .noneMatch(
              cell ->
                  cell.name().equalsIgnoreCase(time) && !(cell.value() instanceof Value.Null))) {
        diagnostics.error(
            row.isEmpty() ? input.at() : row.get(0).at(),
            "this row has no " + time + ", the time of " + node.ref(),
            "give it one");
      }
    }
  }
}
