package dev.grainline.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.engine.Adapter;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.project.Unit;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * A project, a ledger's states, sensors and a clock, all in memory. The source {@code events} is
 * files, which can be read again; {@code live} is a table, which cannot.
 */
final class Scenario implements ProjectFiles {
  static final Ref EVENTS = Ref.source("events");
  static final Ref LIVE = Ref.source("live");
  static final String COPY = "materialization: incremental\nfrom: ";
  static final String TOTAL = "materialization: cumulative\ngrain: [id]\nfrom: ";

  final States states = new States(Map.of());
  IntervalSet ready = days(1, 10);
  LocalDateTime now = jan(20);
  private final Map<String, String> files = new TreeMap<>();
  private Project project;

  Scenario() {
    files.put("grainline.yml", "name: test\nstart: 2024-01-01\n");
    files.put(
        "sources/events.yml", "path: data/*.csv\ntime: at\ncolumns: {at: timestamp, id: int}");
    files.put("sources/live.yml", "table: raw.live\ntime: at\ncolumns: {at: timestamp, id: int}");
  }

  static LocalDateTime jan(int day) {
    return LocalDateTime.of(2024, 1, 1, 0, 0).plusDays(day - 1);
  }

  /** From the first day through the last, in January 2024. */
  static IntervalSet days(int first, int last) {
    return IntervalSet.of(new Interval(jan(first), jan(last + 1)));
  }

  static IntervalSet day(int day) {
    return days(day, day);
  }

  /** The part of some times that falls in January, so that open ends need not be spelled. */
  static IntervalSet inJanuary(IntervalSet times) {
    return times.intersect(days(1, 31));
  }

  Scenario model(String name, String yaml) {
    files.put("models/" + name + ".yml", yaml);
    project = null;
    return this;
  }

  Scenario built(String name, IntervalSet times) {
    ModelNode model = node(name);
    return change(
        name,
        state ->
            state
                .with(Edit.published(model, project().table(model), "", states))
                .cleaned(times, Optional.empty()));
  }

  Scenario change(String name, UnaryOperator<NodeState> change) {
    states.apply(List.of(new Update(Ref.model(name), change)));
    return this;
  }

  ModelNode node(String name) {
    return (ModelNode) project().node(Ref.model(name));
  }

  Unit unit(String member) {
    return project().units().stream()
        .filter(unit -> unit.contains(Ref.model(member)))
        .findFirst()
        .orElseThrow();
  }

  List<NodeState> statesOf(Unit unit) {
    return unit.members().stream().map(member -> states.get(member.ref())).toList();
  }

  Availability availability() {
    return new Availability(project(), states, (source, size) -> ready);
  }

  Project project() {
    if (project == null) {
      LoadOptions options = new LoadOptions(Optional.empty(), Map.of(), Map.of());
      project = Project.load(Path.of("nowhere"), this, options, Adapter.installed());
    }
    return project;
  }

  @Override
  public Optional<byte[]> read(String path) {
    return Optional.ofNullable(files.get(path)).map(text -> text.getBytes(UTF_8));
  }

  @Override
  public List<String> list(String folder) {
    return files.keySet().stream().filter(path -> path.startsWith(folder + "/")).toList();
  }
}
