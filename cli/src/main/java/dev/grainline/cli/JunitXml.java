package dev.grainline.cli;

import dev.grainline.run.TestResult;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Test results as CI systems read them: a suite for each model, and a case for each test. */
final class JunitXml {
  private static final Pattern NOT_IN_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  private final XMLStreamWriter xml;

  private JunitXml(XMLStreamWriter xml) {
    this.xml = xml;
  }

  static String of(String project, List<TestResult> results) {
    StringWriter text = new StringWriter();
    try {
      new JunitXml(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text))
          .document(project, results);
    } catch (XMLStreamException impossibleInMemory) {
      throw new IllegalStateException(impossibleInMemory);
    }
    return text + "\n";
  }

  private void document(String project, List<TestResult> results) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    startGroup("testsuites", project, results);
    Map<String, List<TestResult>> suites =
        results.stream()
            .collect(
                Collectors.groupingBy(
                    TestResult::subject, LinkedHashMap::new, Collectors.toList()));
    for (Map.Entry<String, List<TestResult>> suite : suites.entrySet()) {
      startGroup("testsuite", suite.getKey(), suite.getValue());
      for (TestResult result : suite.getValue()) {
        testCase(project, result);
      }
      xml.writeEndElement();
    }
    xml.writeEndDocument();
    xml.flush();
  }

  private void startGroup(String element, String name, List<TestResult> results)
      throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    xml.writeAttribute("name", legal(name));
    xml.writeAttribute("tests", Integer.toString(results.size()));
    xml.writeAttribute("failures", count(results, TestResult.Status.FAILED));
    xml.writeAttribute("errors", "0");
    xml.writeAttribute("skipped", count(results, TestResult.Status.SKIPPED));
    xml.writeAttribute("time", time(results.stream().mapToDouble(TestResult::seconds).sum()));
  }

  private void testCase(String project, TestResult result) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", legal(project + "." + result.subject()));
    xml.writeAttribute("name", legal(result.test()));
    xml.writeAttribute("time", time(result.seconds()));
    String element =
        switch (result.status()) {
          case FAILED -> "failure";
          case SKIPPED -> "skipped";
          case PASSED, WARNED -> "system-out";
        };
    if (result.status() != TestResult.Status.PASSED) {
      xml.writeStartElement(element);
      if (result.status() != TestResult.Status.WARNED) {
        xml.writeAttribute("message", legal(result.message().lines().findFirst().orElse("")));
      }
      xml.writeCharacters(legal(result.message()));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static String count(List<TestResult> results, TestResult.Status status) {
    return Long.toString(results.stream().filter(result -> result.status() == status).count());
  }

  private static String time(double seconds) {
    return String.format(Locale.ROOT, "%.3f", seconds);
  }

  private static String legal(String text) {
    return NOT_IN_XML.matcher(text).replaceAll("?");
  }
}
