package dev.grainline.sources;

import static dev.grainline.sources.Workbook.clock;
import static dev.grainline.sources.Workbook.day;
import static dev.grainline.sources.Workbook.days;
import static dev.grainline.sources.Workbook.moment;
import static dev.grainline.sources.Workbook.number;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import dev.grainline.sources.Workbook.Cell;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkbooksTest extends Conformance {
  private TestProject reading(Workbook workbook, String keys) {
    return project()
        .write("data/book.xlsx", workbook.bytes())
        .source("book", "path: data/book.xlsx\n" + keys)
        .model("kept", "materialization: table\nfrom: source.book");
  }

  @Test
  void cellsAreReadAsASpreadsheetShowsThem() {
    TestProject p =
        reading(
            new Workbook()
                .sheet(
                    "Orders",
                    List.of(
                        List.of("Amount"),
                        List.of(),
                        List.of("", "ID", "Sold on", "Amount", "Seen", "Opens", "Wait", "Note"),
                        List.of(
                            "",
                            1,
                            day("45292"),
                            number("0.30000000000000004"),
                            moment("45292.416666666664"),
                            clock("0.4375"),
                            days("2.5"),
                            "02134"),
                        List.of(
                            "",
                            2,
                            day("45293"),
                            new Cell("", "<f>D4*2</f><v>19.989999999999998</v>"),
                            "",
                            "",
                            number("1.2E+3"),
                            new Cell("t='e'", "<v>#N/A</v>")))),
            "csv: {null_values: ['#N/A']}\ncolumns: {id: int, sold_on: date, amount: 'decimal(10,2)'}");
    p.call("run");
    assertThat(p.table("kept", "id, sold_on, amount, seen, opens, wait, note"))
        .containsExactly(
            row(1, jan(1), 0.3, "2024-01-01T10:00:00", "10:30:00", "2.5", "02134"),
            row(2, jan(2), 19.99, null, null, "1200", null));
  }

  @Test
  void oneOfSeveralSheetsMustBeNamed() {
    TestProject p =
        reading(
            new Workbook()
                .from1904()
                .sheet("Notes", List.of(List.of("none")))
                .sheet(
                    "Q1 sales",
                    List.of(List.of("Sales"), List.of("day", "n"), List.of(day("43830"), 7))),
            "");
    p.fails(1, "run").says("\"Notes\", \"Q1 sales\"", "sheet: NAME");
    p.source("book", "path: data/book.xlsx\nsheet: Q2").fails(1, "run").says("no sheet \"Q2\"");
    p.source("book", "path: data/book.xlsx\nsheet: Q1 sales").call("run");
    assertThat(p.table("kept", "day, n")).containsExactly(row(jan(1), "7"));
    p.source("book", "path: data/book.xlsx\nsheet: Notes").call("run");
    assertThat(p.table("kept", "count(*)")).containsExactly(row(0));
  }

  @Test
  void aFormulaThatWasNeverComputedIsABadRow() {
    TestProject p =
        reading(
            new Workbook()
                .sheet(
                    "S",
                    List.of(
                        List.of("a", "b"), List.of(1, 2), List.of(3, new Cell("", "<f>A3</f>")))),
            "");
    p.fails(1, "run").says("data/book.xlsx:3", "no stored value in B3");
    p.write("data/book.xlsx", "a,b\n1,2\n").fails(1, "run").says("cannot be read as a workbook");
  }

  @Test
  void aDraftRunsAndAFooterCanBeLeftOut() {
    List<List<?>> rows =
        List.of(
            List.of("Sales, 2024"),
            List.of("Zip", "Day", "N"),
            List.of("02134", day("45292"), 1.5),
            List.of("Total", "", 1.5));
    TestProject p =
        project()
            .write(
                "data/book.xlsx", new Workbook().sheet("A", List.of()).sheet("2024", rows).bytes());
    p.call("add", "source", "data/book.xlsx", "--sheet", "2024");
    p.source("book", p.read("sources/book.yml") + "csv: {footer: 1}")
        .model("kept", "materialization: table\nfrom: source.book")
        .call("run");
    assertThat(p.table("kept", "zip, day + 1, n")).containsExactly(row("02134", jan(2), 1.5));
  }

  @Test
  void rowsAreLeftOutAsTitlesOnlyWhereThatIsSure() {
    List<List<?>> list =
        List.of(List.of("name"), List.of("Ann"), List.of("Bob", "left"), List.of("Cy"));
    List<List<?>> indexed = List.of(List.of("", "name"), List.of("a", "Ann"), List.of("b", "Bob"));
    TestProject p = reading(new Workbook().sheet("S", list), "");
    p.fails(1, "run").says("book.xlsx:3", "whether this row is the header");
    p.write("data/book.xlsx", new Workbook().sheet("S", indexed).bytes())
        .fails(1, "run")
        .says("book.xlsx:2");
    List<List<?>> noted =
        List.of(List.of("Name", "Report"), List.of("ID", "Name"), List.of(1, "Ann"));
    p.write("data/book.xlsx", new Workbook().sheet("S", noted).bytes())
        .source("book", "path: data/book.xlsx\ncolumns: {id: int, name: varchar}")
        .call("run");
    assertThat(p.table("kept", "id, name")).containsExactly(row(1, "Ann"));
  }
}
