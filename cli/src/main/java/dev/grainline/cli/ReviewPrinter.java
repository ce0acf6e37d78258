package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Row;
import dev.grainline.plan.Step;
import dev.grainline.review.Review;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Prints a review: for a terminal, as a pull-request comment, or as rows. */
final class ReviewPrinter {
  private static final SqlType TEXTS = new SqlType.ArrayOf(VARCHAR);
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", VARCHAR),
          new Column("change", VARCHAR),
          new Column("owner", VARCHAR),
          new Column("partitions", BIGINT),
          new Column("rebuilds", TEXTS),
          new Column("breaks", TEXTS),
          new Column("diff", VARCHAR));

  private ReviewPrinter() {}

  static void print(Review review, Format format, Console console) {
    if (format == Format.MARKDOWN) {
      markdown(review, console);
      return;
    }
    if (format == Format.TABLE) {
      plain(review, console);
    } else {
      format.print(console, COLUMNS, review.items().stream().map(ReviewPrinter::row).toList());
    }
    console.flush();
    review.notes().forEach(console::say);
  }

  private static void plain(Review review, Console console) {
    console.println(
        ScreenText.escape(
            "Against "
                + review.revision()
                + " ("
                + review.commit().substring(0, 12)
                + "): "
                + summary(review)));
    for (Review.Item item : review.items()) {
      console.println("");
      console.println(
          ScreenText.escape(
              item.change()
                  + " "
                  + name(item)
                  + item.owner().map(owner -> " (owner: " + owner + ")").orElse("")));
      item.breaks().forEach(text -> console.println("  breaks: " + ScreenText.escape(text)));
      rebuilds(item).forEach(text -> console.println("  builds: " + text));
      ScreenText.escapeLines(item.diff()).lines().forEach(line -> console.println("    " + line));
    }
  }

  private static void markdown(Review review, Console console) {
    console.println(
        "### Models, against "
            + MarkdownPrinter.code(review.revision())
            + " ("
            + review.commit().substring(0, 12)
            + ")\n\n"
            + summary(review));
    if (review.items().stream().anyMatch(item -> !item.breaks().isEmpty())) {
      console.println("\n#### What may break readers\n");
      for (Review.Item item : review.items()) {
        item.breaks()
            .forEach(
                text ->
                    console.println(
                        "- "
                            + MarkdownPrinter.code(name(item))
                            + ": "
                            + MarkdownPrinter.code(text)));
      }
    }
    if (!review.items().isEmpty()) {
      console.println("\n#### What is affected\n");
      Format.MARKDOWN.print(
          console, COLUMNS.subList(0, 5), review.items().stream().map(ReviewPrinter::row).toList());
    }
    for (Review.Item item : review.items()) {
      if (!item.diff().isEmpty()) {
        console.println(
            "\n#### "
                + MarkdownPrinter.code(name(item))
                + "\n\n"
                + MarkdownPrinter.block("diff", item.diff()));
      }
    }
    review.notes().forEach(note -> console.println("\nNote: " + MarkdownPrinter.code(note)));
  }

  private static String summary(Review review) {
    Map<Review.Change, Long> counts =
        review.items().stream()
            .collect(
                Collectors.groupingBy(Review.Item::change, TreeMap::new, Collectors.counting()));
    return counts.isEmpty()
        ? "No definition differs."
        : counts.entrySet().stream()
            .map(count -> count.getValue() + " " + count.getKey())
            .collect(joining(", ", "", "."));
  }

  private static Row row(Review.Item item) {
    Long partitions =
        item.steps().isEmpty()
            ? null
            : Long.valueOf(item.steps().stream().mapToLong(Step::partitions).sum());
    return Row.of(
        name(item),
        item.change().toString(),
        item.owner().orElse(null),
        partitions,
        rebuilds(item),
        item.breaks(),
        item.diff());
  }

  private static List<String> rebuilds(Review.Item item) {
    return item.steps().stream()
        .map(
            step ->
                step.calendar()
                        .map(
                            calendar ->
                                step.partitions() == 0
                                    ? ""
                                    : ScreenText.count(step.partitions(), "partition")
                                        + ", "
                                        + calendar.describe(step.ranges())
                                        + ": ")
                        .orElse("all: ")
                    + step.reason())
        .toList();
  }

  private static String name(Review.Item item) {
    return (item.ref().isSource() ? "source:" : "") + item.ref().name();
  }
}
