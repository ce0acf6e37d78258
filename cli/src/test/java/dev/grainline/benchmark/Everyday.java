package dev.grainline.benchmark;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A daily aggregate and a cumulative: 90 days and then one more, beside the loop and any peers. */
record Everyday(Lab lab) {
  private static final int DAYS = 90;
  private static final long USERS = 20_000;
  private static final long EVENTS = 1_000_000;

  private interface Builder {
    Cost build(int first, int end) throws Exception;
  }

  private record Tool(String name, Site site, String schema, Builder builder) {}

  void compare() throws Exception {
    Site data = lab.events(EVENTS, USERS, DAYS);
    Site ours = OnDuckDb.withTwoModels(lab.site()).committed();
    List<Tool> tools =
        new ArrayList<>(
            List.of(
                new Tool("grainline", ours, "main", (first, end) -> OnDuckDb.build(ours, end))));
    for (Peer peer : Peer.values()) {
      if (peer.launcher().isPresent()) {
        Site site = lab.site();
        peer.write(site);
        tools.add(
            new Tool(peer.title, site, peer.schema, (first, end) -> peer.build(site, first, end)));
      }
    }

    Site loop = lab.site();
    String statements = Workloads.dailyLoop(DAYS) + Script.SEPARATOR + Workloads.activityLoop(DAYS);
    lab.compare(
        lab.repeats(), new Lab.Side("loop, 90 days", () -> loop.copy(data).script(statements)));
    race(
        tools,
        "90 days",
        lab.repeats(),
        7,
        tool ->
            () -> {
              tool.site().copy(data);
              return tool.builder().build(0, DAYS);
            });
    tools.forEach(tool -> requireSame(loop, tool));
    race(
        tools,
        "one more",
        5,
        4,
        tool -> {
          AtomicInteger built = new AtomicInteger(DAYS);
          return () -> {
            int day = built.getAndIncrement();
            tool.site()
                .sql(Workloads.events(lab.scaled(EVENTS / DAYS), lab.scaled(USERS), day, day + 1));
            return tool.builder().build(day, day + 1);
          };
        });
    tools.stream().skip(1).forEach(tool -> requireSame(ours, tool));
    lab.compare(
        5,
        new Lab.Side("--help", () -> ours.grainline("--help")),
        new Lab.Side("JDBC, SELECT 1", () -> loop.script("SELECT 1")));
  }

  private void race(
      List<Tool> tools, String work, int times, double goal, Function<Tool, Lab.Attempt> attempt)
      throws Exception {
    List<Cost> costs =
        lab.compare(
            times,
            tools.stream()
                .map(tool -> new Lab.Side(tool.name() + ", " + work, attempt.apply(tool)))
                .toArray(Lab.Side[]::new));
    costs.stream()
        .skip(1)
        .mapToDouble(Cost::seconds)
        .min()
        .ifPresent(
            seconds ->
                System.out.printf(
                    Locale.ROOT,
                    "  times the faster peer's speed: %.2f (goal: at least %s)%n",
                    seconds / costs.get(0).seconds(),
                    goal));
  }

  private static void requireSame(Site expected, Tool tool) {
    for (String model : Peer.MODELS) {
      try {
        Lab.requireEqual(
            Lab.digest(expected, model), Lab.digest(tool.site(), tool.schema() + "." + model));
      } catch (SQLException e) {
        throw new IllegalStateException(
            tool.name() + " left no " + model + ": " + e.getMessage(), e);
      }
    }
  }
}
