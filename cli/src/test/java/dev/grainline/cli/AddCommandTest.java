package dev.grainline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AddCommandTest {
  private final TestProject project = new TestProject(TestEngine.DUCKDB);

  @AfterEach
  void remove() {
    project.close();
  }

  @Test
  void typesFitEveryRow() {
    List<String> lines =
        new ArrayList<>(List.of("Orders,,", "", "ID,Zip,Amount,Paid,At,Sent,Due,null"));
    lines.addAll(Collections.nCopies(60_000, "1,10115,3,yes,2024-01-01,01/02/2024,01/02/2024,"));
    lines.add("2,01067,\"1,234.50\",no,2024-01-01 10:00:00,13/02/2024,02/02/2024,");
    project
        .csv("orders/a.csv", lines)
        .call("add", "source", "data/orders/*.csv")
        .says("sources/orders.yml");
    assertThat(project.read("sources/orders.yml"))
        .isEqualTo(
            """
            path: data/orders/*.csv
            csv: {thousands: ","}
            # The header is line 3; what stands above it is left out.
            # To build models a partition at a time, name the column that places a row in time:
            # time: at
            # time: sent
            columns:
              id: bigint
              zip: varchar
              amount: decimal(18,2)
              paid: boolean
              at: timestamp
              sent: {type: date, format: "%d/%m/%Y"}
              due: varchar  # ambiguous dates: write {type: date, format: "%d/%m/%Y"} or {type: date, format: "%m/%d/%Y"}
              "null": varchar  # no values
            """);
    project.fails(2, "add", "source", "data/orders").says("exists already");
  }

  @Test
  void nestedJsonAndStatedEncodings() {
    project.write(
        "data/l.jsonl",
        "{\"n\": [{\"a\": 1}], \"s\": \"7\", \"x\": 1}\n{\"n\": [{\"b\": \"2024-01-01\"}], \"x\": []}\n");
    project.call("add", "source", "data/l.jsonl", "--name", "listings");
    assertThat(project.read("sources/listings.yml"))
        .contains("n: array(row(a bigint, b date))\n", "s: varchar\n", "x: json\n");

    project.write(
        "data/eu.csv", "name;price\nZo\u00eb;1.234,5\n".getBytes(StandardCharsets.ISO_8859_1));
    project.fails(1, "add", "source", "data/eu.csv").says("encoding");
    project.call("add", "source", "data/eu.csv", "--encoding", "latin1");
    assertThat(project.read("sources/eu.yml"))
        .contains(
            "csv: {encoding: latin1, decimal: \",\", thousands: \".\"}", "price: decimal(18,1)");
    project.fails(2, "add", "source", "data/none.csv").says("no file matches");
  }
}
