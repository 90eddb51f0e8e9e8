<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays the JUnit extension out as a Maven repository, with the modules that it depends on. -->
<project name="repository" default="repository">
  <macrodef name="publish">
    <attribute name="artifact"/>
    <attribute name="file"/>
    <attribute name="suffix"/>
    <sequential>
      <copy file="${root}/@{file}" tofile="${repository}/dev/shunt/@{artifact}/${version}/@{artifact}-${version}@{suffix}"/>
    </sequential>
  </macrodef>

  <target name="repository">
    <delete dir="${repository}"/>
    <publish artifact="shunt-parent" file="pom.xml" suffix=".pom"/>
    <publish artifact="shunt-core" file="adapter-core/pom.xml" suffix=".pom"/>
    <publish artifact="shunt-core" file="adapter-core/target/shunt-core-${version}.jar" suffix=".jar"/>
    <publish artifact="shunt-analysis" file="analysis/pom.xml" suffix=".pom"/>
    <publish artifact="shunt-analysis" file="analysis/target/shunt-analysis-${version}.jar" suffix=".jar"/>
    <publish artifact="shunt-dummy" file="dummy-passthrough/pom.xml" suffix=".pom"/>
    <publish artifact="shunt-dummy" file="dummy-passthrough/target/dummy.jar" suffix=".jar"/>
    <publish artifact="shunt-junit" file="junit/pom.xml" suffix=".pom"/>
    <publish artifact="shunt-junit" file="junit/target/shunt-junit-${version}.jar" suffix=".jar"/>
    <publish artifact="shunt-junit" file="junit/target/shunt-junit-${version}-sources.jar" suffix="-sources.jar"/>
    <publish artifact="shunt-junit" file="junit/target/shunt-junit-${version}-javadoc.jar" suffix="-javadoc.jar"/>
    <checksum algorithm="SHA-1" fileext=".sha1">
      <fileset dir="${repository}"/>
    </checksum>
  </target>
</project>
