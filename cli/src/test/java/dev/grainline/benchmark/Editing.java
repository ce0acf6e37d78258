package dev.grainline.benchmark;

import dev.grainline.lsp.Editor;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Types in a project of 2,000 models, and times the answers of {@code grainline lsp}. */
record Editing(Binding models) {
  private static final int EDITS = 30;

  void measure() throws Exception {
    Site site = models.graph(2_000);
    Process server =
        new ProcessBuilder(site.install().resolve("bin/grainline").toString(), "lsp")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (Editor editor =
        new Editor(site.folder(), server.getInputStream(), server.getOutputStream())) {
      long started = System.nanoTime();
      editor
          .type("models/m0.yml", Files.readString(site.folder().resolve("models/m0.yml")))
          .problems("models/m0.yml", List::isEmpty);
      System.out.printf(
          Locale.ROOT, "  the first check: %.1f s%n", (System.nanoTime() - started) / 1e9);
      List<Double> problems = new ArrayList<>();
      List<Double> completions = new ArrayList<>();
      for (int i = 0; i < EDITS; i++) {
        String path = "models/m" + List.of(0, 30, 900, 1999).get(i % 4) + ".sql";
        String text = Files.readString(site.folder().resolve(path));
        String wrong = "wrong" + i;
        problems.add(
            millis(
                () ->
                    editor
                        .type(path, text.replace("upper(country)", "upper(" + wrong + ")"))
                        .problems(path, found -> found.toString().contains(wrong))));
        completions.add(
            millis(
                () ->
                    Editor.require(
                        editor
                            .type(path, text.replace("t.devices", "t.‸"))
                            .completions()
                            .contains("devices"),
                        "devices is not offered")));
        editor.type(path, text).problems(path, List::isEmpty);
        // Some pauses are long enough for a check of the whole project to begin.
        Thread.sleep(i % 5 == 4 ? 700 : 150);
      }
      print("problems after an edit", problems, 200);
      print("completion after an edit", completions, 50);
    } finally {
      server.destroy();
    }
  }

  private static double millis(Runnable work) {
    long started = System.nanoTime();
    work.run();
    return (System.nanoTime() - started) / 1e6;
  }

  private static void print(String what, List<Double> times, int goal) {
    Collections.sort(times);
    System.out.printf(
        Locale.ROOT,
        "  %s: median %.0f ms, nine in ten within %.0f ms (goal: at most %d)%n",
        what,
        times.get(EDITS / 2),
        times.get(EDITS * 9 / 10 - 1),
        goal);
  }
}
