<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.shunt</groupId>
    <artifactId>shunt-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>shunt-preload</artifactId>
  <packaging>pom</packaging>
  <description>The library for programs that are no JVMs. Builds libshunt.so if there is a C compiler.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>library</id>
            <phase>compile</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <exec executable="sh" failonerror="true" logError="true" outputproperty="said">
                  <arg file="${project.basedir}/build"/>
                </exec>
                <!-- A quiet build shows only this level. -->
                <echo xmlns:unless="ant:unless" unless:blank="${said}" level="error" message="${said}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
