package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.grainline.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples in the manual. The convention is described in docs/contributing.md. */
class ManualTest extends Conformance {
  private static final Path DOCS = Path.of("..", "docs");
  private static final Pattern START =
      Pattern.compile("<!-- example(?: at (\\S+)| (in an empty folder|after init))? -->");
  private static final Pattern CAPTION = Pattern.compile(".*`([\\w./=-]+)`:");
  private static final Pattern COMMAND =
      Pattern.compile("\\$ grainline (.*?)(?: +# exits with (\\d+))?");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");

  private final Deque<String> lines = new ArrayDeque<>();
  private TestProject project;
  private boolean isEdited;
  private int comparisons;

  static List<String> pages() throws IOException {
    List<String> pages = new ArrayList<>(List.of("../README.md"));
    try (Stream<Path> tree = Files.walk(DOCS)) {
      for (Path page : tree.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
        if (Files.readAllLines(page).stream().anyMatch(START.asMatchPredicate())) {
          pages.add(DOCS.relativize(page).toString());
        }
      }
    }
    return pages.stream()
        .filter(Pattern.compile(System.getProperty("grainline.pages", "")).asPredicate())
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pages")
  void showsWhatTheProductDoes(String page) throws IOException {
    lines.addAll(Files.readAllLines(DOCS.resolve(page)));
    String caption = "";
    while (!lines.isEmpty()) {
      String line = lines.pop();
      Matcher start = START.matcher(line);
      if (start.matches()) {
        project = begin(start);
      } else if (line.startsWith("```")) {
        List<String> block = takeWhile(each -> !each.equals("```"));
        lines.pop();
        if (project != null && line.equals("```console")) {
          runCommands(block);
        } else if (project != null && caption.contains(".")) {
          write(caption, String.join("\n", block) + "\n");
        }
      } else if (line.startsWith("|") && project != null && caption.matches("[\\w-]+")) {
        lines.pop();
        compare(page, caption, cells(line), takeWhile(each -> each.startsWith("|")));
      }
      if (!line.isBlank()) {
        Matcher named = CAPTION.matcher(line);
        caption = named.matches() ? named.group(1) : "";
      }
    }
    assertThat(comparisons).as("results shown in %s", page).isPositive();
  }

  private TestProject begin(Matcher start) {
    if (start.group(2) == null) {
      return start.group(1) == null ? project() : project().at(start.group(1));
    }
    TestProject folder = project(TestEngine.DUCKDB).delete("grainline.yml");
    if (start.group(2).equals("after init")) {
      folder.call("init");
    }
    return folder;
  }

  private void write(String path, String content) {
    if (path.equals("grainline.yml")) {
      project.settings(content);
    } else {
      project.write(path, content);
    }
    isEdited = true;
  }

  private void runCommands(List<String> block) {
    String output = "";
    for (String line : block) {
      Matcher command = COMMAND.matcher(line);
      if (command.matches()) {
        String[] args =
            WORD.matcher(command.group(1))
                .results()
                .map(
                    word ->
                        word.group(3) != null
                            ? word.group()
                            : word.group().substring(1, word.group().length() - 1))
                .toArray(String[]::new);
        CommandResult result =
            project.fails(command.group(2) == null ? 0 : Integer.parseInt(command.group(2)), args);
        output = result.out() + result.err();
        isEdited &= !List.of("run", "backfill").contains(args[0]);
      } else if (!line.isBlank() && !line.strip().equals("...")) {
        assertThat(output).contains(line.strip());
        comparisons++;
      }
    }
  }

  private void compare(String page, String model, List<String> columns, List<String> rows) {
    if (isEdited) {
      project.call("run");
      isEdited = false;
    }
    List<List<Object>> shown =
        rows.stream()
            .map(line -> row(cells(line).stream().map(ManualTest::value).toArray()))
            .toList();
    assertThat(project.table(model, Sql.quoteAll(columns)).stream().map(Object::toString))
        .as("%s in %s", model, page)
        .containsExactlyInAnyOrderElementsOf(shown.stream().map(Object::toString).toList());
    comparisons++;
  }

  private static Object value(String cell) {
    if (cell.startsWith("[") || cell.startsWith("{") || cell.matches("-?\\d+(\\.\\d+)?")) {
      return JsonParser.parseString(cell);
    }
    return cell.equals("NULL") ? null : cell;
  }

  private static List<String> cells(String line) {
    return Stream.of(line.substring(1, line.lastIndexOf('|')).split("\\|", -1))
        .map(cell -> cell.strip().replace("`", ""))
        .toList();
  }

  private List<String> takeWhile(Predicate<String> belongs) {
    List<String> taken = new ArrayList<>();
    while (!lines.isEmpty() && belongs.test(lines.peek())) {
      taken.add(lines.pop());
    }
    return taken;
  }
}
