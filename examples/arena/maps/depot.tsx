<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="depot" tilewidth="48" tileheight="48" tilecount="80" columns="16">
 <image source="depot.png" width="768" height="240"/>
</tileset>
