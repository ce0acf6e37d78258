<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.grainline</groupId>
    <artifactId>grainline-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>grainline-cli</artifactId>

  <properties>
    <!-- linux, macos or windows: lays out DuckDB's library for that system alone. -->
    <dist.os/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.grainline</groupId>
      <artifactId>grainline-adapters</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <!-- Silences JGit and JDBI. A program that uses the Java API chooses its own binding. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>runtime</scope>
    </dependency>
    <!-- The driver that an installation gets: see src/dist/build.xml. -->
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>2.0.0.1</version>
      <classifier>nolib</classifier>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>1.5.9</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.openlineage</groupId>
      <artifactId>openlineage-java</artifactId>
      <version>1.55.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- A test keeps about one core busy. By name, the longest topics do not come last. -->
          <forkCount>2</forkCount>
          <runOrder>alphabetical</runOrder>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.grainline.cli.Main</mainClass>
              <addClasspath>true</addClasspath>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <!-- SLF4J comes before Spark's driver, which holds an old copy of it. -->
              <Class-Path>duckdb_jdbc-2.0.0.1-nolib.jar slf4j-api-2.0.17.jar spark/driver.jar</Class-Path>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>layout</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <ant antfile="src/dist/build.xml" target="layout" inheritRefs="true"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The tar.gz and the zip. -Dquick leaves them out. -->
    <profile>
      <id>archives</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>archives</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <ant antfile="src/dist/build.xml" target="archives" inheritRefs="true"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Runs every test as usual, on DuckDB, and then the conformance suite again on Trino. -->
    <profile>
      <id>trino</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>default-test</id>
                <configuration>
                  <systemPropertiesFile combine.self="override"/>
                  <excludes combine.children="append">
                    <exclude>**/Trino*Test.java</exclude>
                  </excludes>
                </configuration>
              </execution>
              <execution>
                <id>on-trino</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <includes>
                    <include>**/conformance/*Test.java</include>
                    <include>**/Trino*Test.java</include>
                  </includes>
                  <reportNameSuffix>trino</reportNameSuffix>
                  <!-- A test mostly waits for the server, and each has schemas of its own. -->
                  <forkCount>3</forkCount>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Runs the conformance suite again on Spark. -->
    <profile>
      <id>spark</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>on-spark</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <systemPropertiesFile>${project.basedir}/../adapters/target/spark/tests.properties</systemPropertiesFile>
                  <includes>
                    <include>**/conformance/*Test.java</include>
                    <include>**/Spark*Test.java</include>
                  </includes>
                  <excludes>
                    <exclude>**/*$*</exclude>
                  </excludes>
                  <reportNameSuffix>spark</reportNameSuffix>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Runs the conformance suite again on PostgreSQL. -->
    <profile>
      <id>postgres</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>on-postgres</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <systemPropertiesFile>${project.basedir}/../adapters/target/postgres/tests.properties</systemPropertiesFile>
                  <includes>
                    <include>**/conformance/*Test.java</include>
                    <include>**/Postgres*Test.java</include>
                  </includes>
                  <excludes>
                    <exclude>**/*$*</exclude>
                  </excludes>
                  <reportNameSuffix>postgres</reportNameSuffix>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Also uses the catalog site in Chromium: on the PATH, or named by -Dgrainline.chromium. -->
    <profile>
      <id>browser</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>in-browser</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <systemPropertiesFile combine.self="override"/>
                  <includes>
                    <include>**/*InBrowser.java</include>
                  </includes>
                  <failIfNoTests>true</failIfNoTests>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
