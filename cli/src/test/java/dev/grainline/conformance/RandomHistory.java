package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Request;
import dev.grainline.time.Interval;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random project put through random runs, selections, backfills, late and corrected files, edits,
 * failing tests and kills, and then compared with one build from nothing.
 */
class RandomHistory {
  static final int DAYS = 8;
  private static final int POISON = -1_000;

  final Random random;
  final Driver driver;
  final Map<String, RandomModels.Choice> models;
  private final Map<Integer, List<String>> events = new TreeMap<>();
  private final Map<Integer, List<String>> hosts = new TreeMap<>();
  private final Set<String> everViews = new HashSet<>();
  final List<String> story = new ArrayList<>();
  private Optional<Outlet> outlet = Optional.empty();
  private int factor = 1;
  private boolean hasRun;

  RandomHistory(long seed, TestProject project, Faults.Mode mode, int threads) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.driver = new Driver(small(project, ""), mode, threads);
    this.models = RandomModels.project(random);
    story.add(
        "seed "
            + seed
            + ", "
            + mode
            + ", "
            + threads
            + " threads, "
            + models.entrySet().stream()
                .map(each -> each.getKey() + ": " + each.getValue().yaml())
                .toList());
  }

  /** Exports every model that can be, and checks the subscriber after each command. */
  RandomHistory exportingTo(Outlet place) {
    outlet = Optional.of(place);
    small(driver.files(), place.settings());
    return this;
  }

  /** Plays the history, and checks it against a project that has none. */
  void check(TestProject fromNothing) {
    try (driver;
        Driver fresh = new Driver(small(fromNothing, ""), driver.mode())) {
      for (int day = 1, last = 2 + random.nextInt(5); day <= last; day++) {
        if (day == last || random.nextInt(4) > 0) {
          events.put(day, eventRows(day));
          hosts.put(day, hostRows());
        }
      }
      for (int steps = 2 + random.nextInt(3); steps > 0; steps--) {
        command();
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
          change();
        }
      }
      events
          .values()
          .forEach(rows -> rows.replaceAll(row -> row.replace(Integer.toString(POISON), "9")));
      write(driver.files());
      outlet.ifPresent(Outlet::up);
      driver.catchUp();
      outlet.ifPresent(this::checkSubscriber);
      write(fromNothing);
      fresh.catchUp();
      assertThat(driver.visible(model -> true))
          .as("against a build from nothing")
          .isEqualTo(fresh.visible(model -> true));
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError(String.join("\n", story) + "\n" + failure, failure);
    }
  }

  /** For so few rows, more threads only wait for each other. */
  private static TestProject small(TestProject project, String settings) {
    return project.settings(
        settings
            + (Conformance.has(Capability.EMBEDDED)
                ? "\ntargets: {local: {type: duckdb, threads: 1}}"
                : ""));
  }

  void change() {
    int day = 1 + random.nextInt(DAYS);
    switch (random.nextInt(11)) {
      case 0, 1 -> story.add("events " + day + ": " + put(events, day, eventRows(day)));
      case 2 -> story.add("hosts " + day + ": " + put(hosts, day, hostRows()));
      case 3 -> {
        // Withdrawing the newest rows is an exception to the promise, so a day stays after it.
        events.putIfAbsent(day + 1, eventRows(day + 1));
        story.add(
            "events "
                + day
                + ": "
                + put(
                    events,
                    day,
                    Collections.max(events.keySet()) > day && !events.get(day + 1).isEmpty()
                        ? new ArrayList<>()
                        : eventRows(day)));
      }
      case 4 -> {
        events
            .computeIfAbsent(day, unused -> new ArrayList<>())
            .add("2," + Conformance.jan(day) + " 23:30:00," + POISON + ",web");
        story.add("poison " + day);
      }
      case 5 -> story.add("factor " + ++factor);
      case 6, 7 -> correct();
      default -> edit();
    }
  }

  void edit() {
    String name = RandomModels.pick(List.copyOf(models.keySet()), random);
    RandomModels.Choice was = models.get(name);
    models.put(
        name,
        new RandomModels.Choice(
            was.variants(),
            (was.chosen() + 1 + random.nextInt(Math.max(2, was.variants().size() - 1)))
                % was.variants().size()));
    story.add("edit " + name + ": " + models.get(name).yaml());
  }

  /**
   * Changes one column of a day's events, which many models do not show: its devices or amounts.
   */
  private void correct() {
    int day = RandomModels.pick(List.copyOf(events.keySet()), random);
    List<String> rows = events.get(day);
    List<String> amounts =
        new ArrayList<>(rows.stream().map(row -> row.split(",", -1)[2]).toList());
    int kind = random.nextInt(3);
    if (kind == 0) {
      // They add up as before.
      Collections.rotate(amounts, 1);
    } else if (kind == 1) {
      amounts.replaceAll(amount -> Integer.toString(random.nextInt(8)));
    }
    for (int i = 0; i < rows.size(); i++) {
      String[] cells = rows.get(i).split(",", -1);
      cells[2] = amounts.get(i);
      cells[3] = kind == 2 ? RandomModels.pick(List.of("web", "tv", ""), random) : cells[3];
      rows.set(i, String.join(",", cells));
    }
    story.add("events " + day + ": " + rows);
  }

  void command() {
    write(driver.files());
    Set<Ref> some =
        models.keySet().stream()
            .filter(unused -> random.nextBoolean())
            .map(Ref::model)
            .collect(Collectors.toSet());
    boolean selects = !some.isEmpty() && random.nextInt(4) == 0;
    LocalDateTime day = LocalDate.of(2024, 1, 1 + random.nextInt(DAYS)).atStartOfDay();
    Interval range = new Interval(day, day.plusDays(1 + random.nextInt(2)));
    int kind = random.nextInt(6);
    Function<Set<Ref>, Request> request =
        all ->
            kind < 2
                ? new Request.Backfill(selects ? some : all, range, kind == 0)
                : new Request.CatchUp(
                    selects ? some : all, Optional.of(range).filter(unused -> kind == 2));
    int statements = outlet.isPresent() ? 120 : 60;
    int killAt =
        random.nextBoolean() ? random.nextInt(1 + random.nextInt(statements)) : Driver.NEVER;
    boolean isDown = outlet.isPresent() && random.nextInt(4) == 0;
    outlet.ifPresent(place -> place.power().accept(!isDown));
    boolean retries = killAt != Driver.NEVER && random.nextInt(3) == 0;
    story.add(
        request.apply(Set.of())
            + (killAt == Driver.NEVER ? "" : " killed at " + killAt)
            + (isDown ? ", with exports down" : "")
            + (retries ? ", then again" : ""));

    Map<String, List<String>> before =
        retries && hasRun ? driver.visible(this::isAtomic) : Map.of();
    Driver.Ending ending = driver.run(request, killAt);
    story.add("  -> " + ending);
    hasRun = true;
    outlet.ifPresent(place -> place.subscriber().catchUp());
    if (!selects
        && ending.outcome().isPresent()
        && ending.errors().stream().noneMatch(error -> error.contains("cannot export"))) {
      outlet.ifPresent(this::checkSubscriber);
    }
    Map<String, List<String>> now = driver.visible(this::isAtomic);
    checkTested(now);
    if (retries && ending.outcome().isEmpty()) {
      driver.run(request, Driver.NEVER);
      checkOldOrNew(before, now, driver.visible(this::isAtomic));
    }
  }

  /** A reader sees each partition as it was, or as the command would have left it. */
  static void checkOldOrNew(
      Map<String, List<String>> before,
      Map<String, List<String>> during,
      Map<String, List<String>> after) {
    Stream.of(before, during, after)
        .flatMap(state -> state.keySet().stream())
        .distinct()
        .forEach(
            partition ->
                assertThat(during.getOrDefault(partition, List.of()))
                    .as(partition)
                    .isIn(
                        before.getOrDefault(partition, List.of()),
                        after.getOrDefault(partition, List.of())));
  }

  private void checkSubscriber(Outlet place) {
    place.subscriber().catchUp();
    driver
        .json(name -> isExported(models.get(name)))
        .forEach(
            (name, rows) ->
                assertThat(place.subscriber().rows(name))
                    .as("the subscriber's " + name)
                    .isEqualTo(rows));
  }

  private static boolean isExported(RandomModels.Choice model) {
    return model.yaml().contains("materialization") && model.yaml().contains("grain:");
  }

  void checkTested(Map<String, List<String>> visible) {
    visible.forEach(
        (partition, rows) -> {
          RandomModels.Choice model = models.get(partition.substring(0, partition.indexOf('/')));
          if (model.yaml().contains(RandomModels.GUARD)) {
            assertThat(rows).as(partition).noneMatch(row -> row.contains("amount=-"));
          }
          if (model.variants().stream().allMatch(yaml -> yaml.contains("grain:"))) {
            assertThat(rows).as(partition).doesNotHaveDuplicates();
          }
        });
  }

  /**
   * A view shows whatever its inputs do; under a retention, rows come and go within one run; and an
   * edit between kinds changes what a partition is.
   */
  boolean isAtomic(ModelNode model) {
    RandomModels.Choice choice = models.get(model.name());
    return !everViews.contains(model.name())
        && choice.variants().stream()
            .noneMatch(
                yaml ->
                    yaml.contains("retention")
                        || yaml.contains("partial")
                        || yaml.contains("materialization: table\nsql"));
  }

  private List<String> eventRows(int day) {
    List<String> rows = new ArrayList<>();
    for (int hour = random.nextInt(12); hour < 23; hour += 1 + random.nextInt(14)) {
      rows.add(
          (1 + random.nextInt(3))
              + ","
              + Conformance.jan(day)
              + " "
              + LocalTime.of(hour, 0)
              + ":00,"
              + random.nextInt(8)
              + ","
              + RandomModels.pick(List.of("web", "ios", ""), random));
    }
    return rows;
  }

  private List<String> hostRows() {
    return IntStream.rangeClosed(1, 3)
        .filter(host -> host == 1 || random.nextInt(4) > 0)
        .mapToObj(host -> host + "," + RandomModels.pick(List.of("BR", "BR", "US", ""), random))
        .toList();
  }

  private static List<String> put(Map<Integer, List<String>> files, int day, List<String> rows) {
    files.put(day, rows);
    return rows;
  }

  TestProject write(TestProject project) {
    Map<String, String> files = new HashMap<>();
    files.put(
        "sources/events.yml",
        "path: data/events/*.csv\ntime: seen_at\ncolumns: {user_id: int, seen_at: timestamp, amount: int}\n");
    files.put(
        "sources/hosts.yml",
        "path: data/hosts/*.csv\ntime: day\ntime_from_path: true\ncolumns: {host_id: int, day: date}\n");
    files.put("sources/rates.yml", "path: data/rates.csv\ncolumns: {factor: int}\n");
    files.put("data/rates.csv", "factor\n" + factor + "\n");
    events.forEach(
        (day, rows) ->
            files.put(
                "data/events/" + day + ".csv",
                "user_id,seen_at,amount,device\n" + String.join("\n", rows) + "\n"));
    hosts.forEach(
        (day, rows) ->
            files.put(
                "data/hosts/" + Conformance.jan(day) + ".csv",
                "host_id,country\n" + String.join("\n", rows) + "\n"));
    models.forEach(
        (name, choice) -> {
          files.put(
              "models/" + name + ".yml",
              choice.yaml()
                  + outlet
                      .filter(unused -> isExported(choice) && project == driver.files())
                      .map(Outlet::key)
                      .orElse(""));
          if (!choice.yaml().contains("materialization")) {
            everViews.add(name);
          }
        });
    files.forEach(
        (path, content) -> {
          if (!Files.exists(project.directory().resolve(path))
              || !project.read(path).equals(content)) {
            project.write(path, content);
          }
        });
    return project;
  }
}
