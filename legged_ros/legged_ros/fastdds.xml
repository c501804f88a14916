<?xml version="1.0" encoding="UTF-8"?>
<!-- Match topics by the names of their types alone, as Fast DDS did before version 3. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="legged" is_default_profile="true">
    <rtps>
      <propertiesPolicy>
        <properties>
          <property>
            <name>fastdds.type_propagation</name>
            <value>disabled</value>
          </property>
        </properties>
      </propertiesPolicy>
    </rtps>
  </participant>
</profiles>
