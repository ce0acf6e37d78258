<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays out the installation in target/dist, and archives it. Maven calls both targets. -->
<project name="dist">
  <property name="dist" location="${project.build.directory}/dist"/>

  <target name="layout">
    <delete dir="${dist}"/>
    <copy file="${basedir}/../LICENSE" todir="${dist}"/>
    <copy todir="${dist}/bin">
      <fileset dir="${basedir}/src/dist/bin"/>
    </copy>
    <fixcrlf srcdir="${dist}/bin" includes="*.cmd" eol="crlf"/>
    <chmod file="${dist}/bin/grainline" perm="755"/>

    <copy file="${project.build.directory}/${project.artifactId}-${project.version}.jar"
        tofile="${dist}/lib/grainline-cli.jar"/>
    <copy todir="${dist}/lib" flatten="true">
      <restrict>
        <path refid="maven.runtime.classpath"/>
        <name name="*.jar"/>
        <not><name name="*duckdb_jdbc-*.jar"/></not>
        <not><name name="*kyuubi-*.jar"/></not>
      </restrict>
    </copy>

    <!-- Apart, so that a class path of lib/* does not take its old copy of SLF4J. -->
    <copy file="${org.apache.kyuubi:kyuubi-hive-jdbc-shaded:jar}" tofile="${dist}/lib/spark/driver.jar"/>
    <fail message="the Class-Path in cli/pom.xml, and this check, must name SLF4J's version">
      <condition>
        <not><available file="${dist}/lib/slf4j-api-2.0.17.jar"/></not>
      </condition>
    </fail>

    <!--
      DuckDB's full jar unpacks its native library at every start. Its nolib jar loads the one
      that lies beside it.
    -->
    <property name="duckdb" location="${org.duckdb:duckdb_jdbc:jar}"/>
    <basename property="duckdb.name" file="${duckdb}" suffix=".jar"/>
    <copy file="${org.duckdb:duckdb_jdbc:jar:nolib}" todir="${dist}/lib"/>
    <fail message="cli/pom.xml must name the DuckDB version of adapters/pom.xml, in both places">
      <condition>
        <not><available file="${dist}/lib/${duckdb.name}-nolib.jar"/></not>
      </condition>
    </fail>
    <unzip src="${duckdb}" dest="${dist}/lib">
      <patternset includes="libduckdb_java*${dist.os}*"/>
    </unzip>
  </target>

  <target name="archives">
    <property name="name" value="grainline-${project.version}"/>
    <copy todir="${dist}">
      <fileset dir="${basedir}/.." includes="README.md docs/**"/>
    </copy>
    <mkdir dir="${dist}/completion"/>
    <java jar="${dist}/lib/grainline-cli.jar" fork="true" failonerror="true" logError="true"
        output="${dist}/completion/grainline.bash">
      <arg value="completion"/>
    </java>

    <parallel>
      <zip destfile="${project.build.directory}/${name}.zip">
        <zipfileset dir="${dist}" prefix="${name}" excludes="bin/grainline"/>
        <zipfileset dir="${dist}" prefix="${name}" includes="bin/grainline" filemode="755"/>
      </zip>
      <tar destfile="${project.build.directory}/${name}.tar.gz" compression="gzip" longfile="posix">
        <tarfileset dir="${dist}" prefix="${name}" excludes="bin/grainline"/>
        <tarfileset dir="${dist}" prefix="${name}" includes="bin/grainline" filemode="755"/>
      </tar>
    </parallel>
  </target>
</project>
